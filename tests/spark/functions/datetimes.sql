-- dates: days raises smoke
year(d)
quarter(d)
month(d)
day(d)
dayofweek(d)
weekday(d)
dayofyear(d)
weekofyear(d)
last_day(d)
extract(yearofweek FROM d)
date_add(d, n)
date_sub(d, n)
datediff(d, DATE'2000-01-01')
add_months(d, n)
d - INTERVAL 13 MONTHS
d + INTERVAL 3 DAYS
d - DATE'2000-01-01'
make_date(year(d), n % 14, n)
next_day(d, elt(pmod(n, 6) + 1, 'mo', 'TUE', 'Sunday', 'sat', 'Fr', 'thur'))
dayname(d)
monthname(d)
make_timestamp(year(d), n % 14, n, n, 2 * n, abs(n) % 3 * 30)
trunc(d, 'week')
trunc(d, 'MM')
trunc(d, 'quarter')
trunc(d, 'Year')

-- printed dates: days
cast(d AS string)
cast(cast(d AS string) AS date)
cast(d AS timestamp)

-- fields: instants raises zone=UTC zone=America/Chicago
hour(t)
minute(t)
second(t)
extract(second FROM t)
hour(z)
cast(t AS date)
cast(z AS date)
cast(t AS bigint)
cast(t AS int)
cast(t AS double)
unix_seconds(t)
unix_millis(t)
unix_timestamp(t)
timestamp_millis(n div 1000)
cast(n / 1e6 AS timestamp)

-- clock changes: instants zone=America/Chicago zone=Australia/Lord_Howe zone=America/Sao_Paulo
date_trunc('millisecond', t)
date_trunc('second', t)
date_trunc('minute', t)
date_trunc('hour', t)
date_trunc('day', t)
date_trunc('week', t)
date_trunc('month', t)
date_trunc('quarter', t)
date_trunc('year', t)
t + INTERVAL 1 DAY
t - INTERVAL '1 00:30' DAY TO MINUTE
t + INTERVAL 90 MINUTES
t + INTERVAL 7 MONTHS
t - u
timestampadd(HOUR, 25, t)
timestampadd(WEEK, -1, t)
timestampadd(QUARTER, 3, t)
string(timestampadd(DAY, 1, z))
array(timestampdiff(MILLISECOND, t, u), timestampdiff(DAY, t, u), timestampdiff(WEEK, t, u))
array(timestampdiff(MONTH, t, u), timestampdiff(QUARTER, t, u), timestampdiff(YEAR, t, u))
months_between(t, u)
months_between(t, u, false)
from_utc_timestamp(t, 'America/Chicago')
to_utc_timestamp(t, 'CST')
string(convert_timezone('+5:30', z))
make_timestamp(2021, month(t), least(day(t), 28), 2, minute(t), 1.5)
make_timestamp(2021, month(t), least(day(t), 28), 1, 30, 0, 'America/Chicago')
string(make_timestamp_ntz(2021, month(t), least(day(t), 28), 2, 59, 60))
cast(z + INTERVAL 1 HOUR AS timestamp)
cast(cast(t AS date) AS timestamp)
unix_timestamp(cast(t AS date))

-- printed: instants zone=UTC zone=Australia/Lord_Howe
cast(t AS string)
cast(z AS string)
from_unixtime(n div 1000000)
date_format(t, 'dd/MMM/yyyy:HH:mm:ss Z')
date_format(t, "yyyy-MM-dd'T'HH:mm:ss.SSSXXX")
date_format(t, 'EEEE, MMMM d, y h:m:s a')
date_format(t, 'E yy M Q D DD DDD hh S SSSSSSSSS X XX x xxx k KK[ [ss]]')

-- parsed: iso_times zone=America/Chicago
try_cast(s AS date)
try_to_timestamp(s, 'yyyy[-M[-dd]][ H[:m:s[.SSSSSS]]][ Z]')
try_to_timestamp(s, "yyyy-MM-dd['T'HH:mm:ss[.SSSSSS]][XXX]")
try_cast(s AS timestamp)
cast(try_cast(s AS timestamp_ntz) AS string)

-- parsed by pattern: patterned_times raises smoke zone=America/Chicago
unix_timestamp(iso)
cast(to_timestamp_ntz(iso, 'yyyy-MM-dd HH:mm:ss') AS string)
to_timestamp(log, 'dd/MMM/yyyy:HH:mm:ss Z')
to_unix_timestamp(packed, 'yyyyMMddHHmm')
to_timestamp(dense, 'ddMMyyyy')
try_to_timestamp(us, 'M/d/yy h:mm a')
to_timestamp(zoned, "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX")
to_date(long, 'MMMM d, yyyy')
