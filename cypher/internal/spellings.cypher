// Live words as [text, forms, count]: all, or those with one of $forms, which are in lower case.
MATCH (w:Kgt) WHERE w.kgt STARTS WITH $prefix AND w.retired IS NULL
  AND ($forms IS NULL OR any(form IN w.forms WHERE toLower(form) IN $forms))
RETURN collect([w.text, w.forms, w.count]) AS words
