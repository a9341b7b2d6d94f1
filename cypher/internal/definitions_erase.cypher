// Delete the text's definitions that come from some places, each a [file, document].
MATCH (w:Kgt) WHERE w.kgt STARTS WITH $prefix AND w.kgt_definition[3..] IN $places
REMOVE w.kgt_definition
