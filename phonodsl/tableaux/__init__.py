"""MaxEnt grammars of alternations, fitted to tableaux that list each input's candidates."""
