"""Names and plain-English glosses for constraints, made from their parts."""
