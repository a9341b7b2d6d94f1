// Live words as [text, forms, count]: all, or those with one of $forms, which are in lower case
// with spaces for hyphens. Also the language tags of all live words.
MATCH (w:Kgt) WHERE w.kgt STARTS WITH $prefix AND w.retired IS NULL
RETURN collect(
  CASE WHEN $forms IS NULL OR any(form IN w.forms WHERE replace(toLower(form), '-', ' ') IN $forms)
  THEN [w.text, w.forms, w.count] END
) AS words, collect(DISTINCT w.language) AS tags
