FO_KERNEL(rewrite) {
    FO_EACH (i, args.rows) {
        double bound = FO_VALUES(double, args.arguments[0])[i];
        double spread = FO_VALUES(double, args.arguments[1])[i];
        FO_VALUES(double, args.result)[i] = erf(bound / (spread * sqrt(2.0)));
        args.deferred[i] = !(bound > 1e-9 && bound < 1e9 && spread > 1e-9 && spread < 1e9);
    }
}
