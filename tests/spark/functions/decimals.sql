-- narrow: decimals raises smoke
a + b
a - c
a * b
a * c
a / b
c / a
a % b
pmod(a, b)
c div b
-a
abs(b)

-- wide: decimals raises
w + v
w - a
w * v
w * a
f * f
w * f
w / v
a / w
f / a
w % v
pmod(w, v)
w div v
-(w / 3)
abs(f / 3)
hash(a, w)
xxhash64(a, w)

-- checked: decimals
try_add(w, v)
try_multiply(w, v)
try_divide(w, v)
try_divide(a, b)
try_mod(a, b)

-- rounded: decimals
round(a)
round(a, -2)
round(b, 2)
bround(a)
bround(b, 2)
bround(c, -1)
round(w, 9)
round(f, 29)
floor(a)
ceil(a)
floor(f)
ceil(w)
floor(b, 2)
ceil(a, -1)
