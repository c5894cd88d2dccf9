CASE
  WHEN text RLIKE '^[12][0-9]{3}-[0-9]{2}-[0-9]{2}([T ]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\\.[0-9]{1,6})?(Z|[+-](0[0-9]|1[0-4]):[0-5][0-9])?)?\\z'
  THEN try_cast(left(text, 10) AS date)
  WHEN text IS NOT NULL THEN raise_error('defer')
END
