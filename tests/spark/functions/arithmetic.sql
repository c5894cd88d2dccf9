-- wrapping: integers raises smoke
t + t2
s + s2
i + i2
l + l2
t - t2
s - s2
i - i2
l - l2
t * t2
s * s2
i * i2
l * l2
t % t2
s % s2
i % i2
l % l2
pmod(t, t2)
pmod(s, s2)
pmod(i, i2)
pmod(l, l2)
-t
-s
-i
-l
abs(t)
abs(s)
abs(i)
abs(l)
l div l2
i / i2

-- signs of the least: integers raises
abs(t) < 0
abs(s) < 0
abs(i) < 0
abs(l) < 0
abs(i) % i2
abs(l) % l2
abs(i) div i2
pmod(abs(i), i2)
-t > 0
-s > 0
-i > 0
-l > 0
-s < s2
-i < i2
greatest(i, -i) < 0
if(l < 0, -l, l) < 0
cast(l2 as decimal(38, 0)) - abs(l)

-- spelled-out abs: integers raises
if(i < 0, 0 - i, i) % i2
if(i < 0, i * -1, i) < 0
if(l < 0, 0L - l, l) < 0
(i ^ shiftright(i, 31)) - shiftright(i, 31) < 0
cast(l2 as decimal(38, 0)) - if(l < 0, l * -1L, l)

-- spelled-out negation: integers raises
0Y - t > 0
0S - s > 0
s * -1S < s2
0 - i > 0
0 - i < i2
0L - l > 0

-- checked: integers
try_add(t, t2)
try_add(s, s2)
try_add(i, i2)
try_add(l, l2)
try_subtract(t, t2)
try_subtract(s, s2)
try_subtract(i, i2)
try_subtract(l, l2)
try_multiply(t, t2)
try_multiply(s, s2)
try_multiply(i, i2)
try_multiply(l, l2)
try_mod(t, t2)
try_mod(s, s2)
try_mod(i, i2)
try_mod(l, l2)
try_divide(l, l2)

-- in range: small_integers
i + j
i - j
i * j
i / j
i div j
i % j
pmod(i, j)
-i
abs(j)
round(i, -1)
bround(i, -1)
cast(j AS tinyint)
cast(i / 3 AS int)
i / 4.0
cast(cast(i AS string) AS int)

-- reals: reals raises
a + b
a - b
a * b
a / b
a % b
pmod(a, b)
-a
abs(a)
f + g
f - g
f * g
f % g
pmod(f, g)
-f
floor(a)
ceil(a)
rint(a)
sqrt(a)
signum(a)
degrees(a)
radians(a)
isnan(a)
nanvl(a, b)
nanvl(f, g)
pow(a, 2)
hash(a, f)
xxhash64(a, f)

-- bits: integers
t & t2
s | s2
i ^ i2
~l
bit_count(t)
bit_count(l)
hash(t, s, i, l, i > 0)
xxhash64(t, s, i, l, i > 0)
shiftleft(i, i2)
shiftleft(l, i2)
shiftright(i, i2)
shiftright(l, i2)
shiftrightunsigned(i, i2)
shiftrightunsigned(l, i2)
