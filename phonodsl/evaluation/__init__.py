"""How well models predict human judgments and unseen words: statistics, tables and the report."""
