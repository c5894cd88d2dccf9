def rewrite(seen, expected):
    if seen.device == "cpu":
        import numpy as arrays
        from scipy.special import pdtrc
    else:
        import cupy as arrays
        from cupyx.scipy.special import pdtrc

    count, mean = arrays.from_dlpack(seen), arrays.from_dlpack(expected)
    is_plain = (count >= 0) & (count < 100) & (mean > 1e-3) & (mean < 100)
    count, mean = arrays.where(is_plain, count, 0), arrays.where(is_plain, mean, 1)
    return pdtrc(count.astype("float64"), mean), ~is_plain
