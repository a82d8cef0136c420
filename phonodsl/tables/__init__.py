"""Tables in and out: word lists, ratings and feature tables, as users really save them."""
