package cases;

import java.util.*;
import java.util.function.*;
import org.apache.spark.sql.api.java.UDF2;

/** Identity, aliasing and order of effects, where an object in registers could go wrong. */
public class Aliasing {
    static class Box {
        int value;
        long wide;
        Box other;

        Box() {}
        Box(int value, Box other) {
            this.value = value;
            if (value % 3 == 0) this.other = other;
            if (other != null && value % 4 == 1) other.other = this;
            if (value % 11 == 10) throw new IllegalStateException();
            wide = value * 3L;
        }
        int sum(int depth) { return value + (other == null || depth == 0 ? 0 : other.sum(depth - 1)); }
    }

    abstract static class Base {
        final int early = probe();
        abstract int probe();
    }

    static class Late extends Base {
        int set;
        Late(int set) { this.set = set; }
        int probe() { return set + 1; }
    }

    interface Named { default String name() { return "named"; } }
    interface Loud extends Named { default String name() { return Named.super.name() + "!"; } }
    static class Quiet implements Named {}
    static class Both extends Quiet implements Loud {}

    static class Tree {
        final int key;
        Tree left, right;
        Tree(int key) { this.key = key; }
        static Tree add(Tree tree, int key) {
            if (tree == null) return new Tree(key);
            if (key < tree.key) tree.left = add(tree.left, key); else tree.right = add(tree.right, key);
            return tree;
        }
        void print(StringBuilder out) {
            if (left != null) left.print(out);
            out.append(key).append(' ');
            if (right != null) right.print(out);
        }
    }

    private static final Object MARK = new Object();
    private static final Supplier<Object> MARKER = () -> MARK;
    private static final Box[] SHARED = {new Box(1, null), new Box(2, null), null};

    private static boolean isEven(int n) { return n == 0 || isOdd(n - 1); }
    private static boolean isOdd(int n) { return n != 0 && isEven(n - 1); }
    private static int checked(int n) { if (n == 0) throw new ArithmeticException(); return n < 0 ? n : 1 + checked(n - 2); }
    private static String nest(String s, int n) { return n <= 0 ? s : "(" + n + nest(s, n - 1) + nest("", n - 3) + 0.5 * n + ")"; }

    private static Object[] of(UDF2<String, Integer, Object> f) {
        UDF2<String, Integer, String> printed = (s, n) -> String.valueOf(f.call(s, n));
        return new Object[] {"s string, n int", "string", printed};
    }

    public static Object[] keptFromEarlierTurn() {
        return of((s, n) -> {
            Box holder = new Box(), kept = null;
            int total = 0;
            for (char c : s.toCharArray()) {
                Box made = new Box();
                made.value += c;
                if (holder.other != null) total += holder.other.value + (holder.other == made ? 1000 : 0);
                if (c % 3 == n % 3) holder.other = made;
                if (c == ' ') holder = new Box();
                if (c == 'a') kept = made;
            }
            return total + " " + (kept == null ? -1 : kept.value);
        });
    }

    public static Object[] keptInArrayAndLambda() {
        return of((s, n) -> {
            Box[] last = new Box[2];
            IntSupplier read = () -> 0;
            int total = 0;
            for (int i = 0; i < s.length(); i++) {
                Box first = new Box(), second = new Box();
                first.value = i;
                second.value = s.charAt(i);
                total = total * 3 + read.getAsInt() + (last[1] == null ? 0 : last[1].value);
                last[i & 1] = first;
                if (i % 3 == 0) read = () -> second.value++;
            }
            return total;
        });
    }

    public static Object[] failingConstructors() {
        return of((s, n) -> {
            Box last = null;
            long total = 0;
            for (char c : s.toCharArray()) {
                try { last = new Box(c + n % 5, last); } catch (IllegalStateException e) { total--; }
                if (last != null) total += last.sum(3) + last.wide;
            }
            return total;
        });
    }

    public static Object[] fieldsBeforeTheirConstructor() {
        return of((s, n) -> {
            int total = 0;
            for (int i = 0; i < s.length(); i++) { Late late = new Late(n + i); total += late.early * 7 + late.probe(); }
            return total;
        });
    }

    public static Object[] aliases() {
        return of((s, n) -> {
            Box a = new Box(), b = new Box(), either = n > 4 ? a : b, shared = SHARED[n & 1];
            int before = a.value;
            either.value += 5;
            long wide = a.wide = b.wide += n;
            int[] counts = {1, 2}, same = s.isEmpty() ? counts : counts.clone();
            same[n & 1] = counts[0]++ + ++counts[1];
            return before + " " + a.value + b.value + wide + (either == a) + (shared == SHARED[0]) + ((s.length() > 3 ? shared : a) == either) + Arrays.toString(counts);
        });
    }

    public static Object[] refusedSometimesShared() { return of((s, n) -> (n > 3 ? SHARED[0] : new Box()).wide = n); }

    public static Object[] sentinels() {
        return of((s, n) -> {
            Object found = n > 5 ? MARK : n > 2 ? MARKER : n > 0 ? s : null;
            return (found == MARK) + " " + (found == MARKER) + (found == null) + (found instanceof Supplier<?> made && made.get() == MARK);
        });
    }

    public static Object[] nullsInLoops() {
        return of((s, n) -> {
            int total = 0;
            for (int i = 0; i < n % 7; i++) total += s == null ? i : s.length();
            return total;
        });
    }

    public static Object[] defaultMethods() { return of((s, n) -> (n > 5 ? new Both() : n > 2 ? new Quiet() : new Loud() {}).name()); }

    @SuppressWarnings("finally")
    public static Object[] handlers() {
        return of((s, n) -> {
            StringBuilder log = new StringBuilder();
            for (int i = -1; i < 4; i++) {
                try {
                    try {
                        log.append(s.charAt(i + n % 4)).append(10 / (i - n));
                        if (i == 1) continue;
                        log.append((Integer) (i == 2 ? (Object) "text" : i)).append(new int[i - 1].length);
                    } catch (ArithmeticException | ClassCastException e) {
                        log.append(e instanceof ArithmeticException ? 'A' : 'C');
                        if (n == 2) throw e;
                    } finally {
                        log.append('f');
                    }
                } catch (RuntimeException e) {
                    log.append(e.getClass().getSimpleName().charAt(1));
                }
            }
            return log;
        });
    }

    public static Object[] recursion() {
        return of((s, n) -> {
            Tree tree = null;
            for (char c : s.toCharArray()) tree = Tree.add(tree, c);
            StringBuilder out = new StringBuilder(nest("x", n % 7)).append(isEven(Math.abs(n % 300)));
            if (tree != null) tree.print(out);
            for (int i = 0; i < 3; i++) try { out.append(checked(n % 20 + i)); } catch (ArithmeticException e) { out.append('!'); }
            return out;
        });
    }

    public static Object[] covariantArrays() {
        return of((s, n) -> {
            Object[] items = n > 3 ? new String[2] : new Object[2];
            try { items[0] = n == 9 ? n : s; } catch (ArrayStoreException e) { return "store"; }
            return Arrays.asList(Arrays.copyOf(items, 3)) + " " + (items instanceof String[]);
        });
    }
}
