-- cut: positions
substring(s, n, m)
substring(s, n)
left(s, n)
right(s, n)
substring(sb, n, m)
locate(t, s, n)

-- measured: strings
length(s)
length(sb)
octet_length(s)
bit_length(s)
contains(s, t)
startswith(s, t)
endswith(s, t)
hash(s, tb)
xxhash64(s, concat(s, s, t))
binary(trim(s))
binary(ltrim(s))
binary(rtrim(s))
binary(substring(s, n, m))
binary(concat(s, t, '-', s))
binary(concat_ws(t, s, string(NULL), t, ''))
binary(concat_ws('-', t, s))
binary(repeat(t, n))
binary(reverse(s))
binary(replace(s, t, 'é-'))
binary(replace(s, t))
binary(substring_index(s, t, n))
concat(sb, tb)

-- searched: strings smoke
instr(s, t)
locate(t, s, n)
ascii(s)
binary(split_part(s, t, n))
binary(trim(BOTH t FROM s))
binary(trim(LEADING t FROM s))
binary(trim(TRAILING t FROM s))
binary(translate(s, 'aéa ', t))
binary(translate(s, t, 'x'))
binary(lpad(s, m, t))
binary(rpad(s, m, t))
binary(overlay(s, t, abs(n), m - 2))
levenshtein(s, reverse(s))
levenshtein(s, t, m)
find_in_set(t, replace(s, 'b', ','))
binary(quote(replace(s, 'b', "'")))

-- like: strings
s LIKE translate(t, 'bc\\', '%_')
s LIKE '_'
s LIKE 'a_c'
s LIKE '%_'
s LIKE '_%_'
s LIKE '%a_b%'
s LIKE 'a%b%c'
s LIKE '%ab%ba%'
s LIKE '%a__'
s LIKE '%é_🙂%'
s LIKE '%%a%_%'
s LIKE 'a\\_%_'
s LIKE '%\\\\_'
s LIKE '_!%%' ESCAPE '!'

-- recased: words
binary(upper(s))
binary(lower(s))
binary(initcap(s))
s ILIKE '%a_%'
binary(soundex(s))
mask(s)
mask(s, 'é', NULL, '#', '*')
luhn_check(s)
luhn_check(string(abs(hash(s) % 100000)))

-- every script: letters
upper(s)
lower(s)
initcap(s)
