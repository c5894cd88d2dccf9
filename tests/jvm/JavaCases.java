package cases;

import java.math.BigDecimal;
import java.util.*;
import java.util.function.*;
import java.util.stream.*;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.*;
import org.apache.hadoop.io.*;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.api.java.*;
import scala.collection.JavaConverters;
import scala.collection.Seq;

/** Each case gives its parameters, its result's type, and a function or a Hive class. */
@SuppressWarnings("deprecation")
public class JavaCases {
    enum Size {
        SMALL(1), MEDIUM(5), LARGE(10) { @Override int price() { return 99; } };

        final int weight;
        Size(int weight) { this.weight = weight; }
        int price() { return weight * 2; }
    }

    record Entry(String word, int count) {}

    private static final Map<String, Integer> POINTS = new HashMap<>();
    private static final Set<String> SKIPPED = Set.of("a", "the", "0");
    private static final List<String> NAMES = Arrays.asList("zero", "one", "two");
    private static final Function<String, String> SHOUT = s -> s + "!";

    static {
        for (String word : "fox jumps open click key value x1".split(" ")) POINTS.put(word, word.length());
    }

    private static <A> Object[] of(String types, String result, UDF1<A, ?> f) { return new Object[] {types, result, f}; }
    private static <A, B> Object[] of(String types, String result, UDF2<A, B, ?> f) { return new Object[] {types, result, f}; }
    private static Object[] hive(String types, Class<?> udf) { return new Object[] {types, "", udf}; }

    private static int power(int base, int n) { return n == 0 ? 1 : n % 2 == 0 ? power(base * base, n / 2) : base * power(base, n - 1); }

    public static Object[] concatenation() { return of("s string, n int", "string", (String s, Integer n) -> s + n + 'c' + 1.5 + (n == null ? 0L : (byte) (int) n) + "\u0001"); }
    public static Object[] recursion() { return of("a int, n int", "int", (Integer a, Integer n) -> power(a, Math.abs(n % 1000))); }

    public static Object[] switches() {
        return of("s string, n int", "int", (String s, Integer n) -> {
            Size size = switch (s) { case "a", "b" -> Size.SMALL; case "fox" -> Size.LARGE; default -> Size.values()[n & 1]; };
            switch (size) { case SMALL: n++; case MEDIUM: n *= 2; break; default: n = 0; }
            return n + size.price() + Size.valueOf(size.name()).ordinal();
        });
    }

    public static Object[] loops() {
        return of("s string", "long", (String s) -> {
            long[][] table = new long[3][s.length() + 1];
            outer:
            for (int i = 0; i < 3; i++) {
                int j = 0;
                do {
                    if (j < s.length() && s.charAt(j) == ',') continue outer;
                    table[i][j] += i + j++;
                } while (j <= s.length());
            }
            return Arrays.stream(table[2]).sum() + table[1][0]--;
        });
    }

    public static Object[] constants() {
        return of("s string, n int", "string", (String s, Integer n) -> {
            int total = 0;
            for (Map.Entry<String, Integer> entry : POINTS.entrySet()) if (s.contains(entry.getKey())) total += entry.getValue();
            return SKIPPED.contains(s) ? NAMES.get(n) : total + " " + POINTS.get(s);
        });
    }

    public static Object[] constantFunction() { return of("s string", "string", (String s) -> SHOUT.andThen(String::trim).apply(s)); }

    public static Object[] lists() {
        return of("s string", "array<string>", (String s) -> {
            List<String> words = new ArrayList<>(Arrays.asList(s.split(" ")));
            words.removeIf(String::isEmpty);
            words.sort(Comparator.comparingInt(String::length).thenComparing(Comparator.reverseOrder()));
            Collections.reverse(words);
            words.add(0, String.join("+", new LinkedList<>(words)));
            return words.subList(0, Math.min(3, words.size()));
        });
    }

    public static Object[] hashMaps() {
        return of("s string", "map<string,int>", (String s) -> {
            Map<String, Integer> counts = new HashMap<>();
            for (char c : s.toCharArray()) counts.merge(String.valueOf(c), 1, Integer::sum);
            counts.remove(" ");
            return counts;
        });
    }

    public static Object[] orderedCollections() {
        return of("s string", "string", (String s) -> {
            TreeMap<Character, Integer> last = new TreeMap<>();
            Set<Integer> seen = new LinkedHashSet<>();
            Deque<Character> stack = new ArrayDeque<>();
            for (int i = 0; i < s.length(); i++) {
                last.put(s.charAt(i), i);
                if (seen.add(s.charAt(i) % 5)) stack.push(s.charAt(i));
            }
            return last + " " + seen + stack.peek() + last.floorKey('f');
        });
    }

    public static Object[] streams() {
        return of("xs array<string>", "string", (Seq<String> xs) -> {
            List<String> all = JavaConverters.seqAsJavaList(xs);
            return all.stream().filter(Objects::nonNull).map(x -> new Entry(x, x.length())).sorted(Comparator.comparing(Entry::count)).skip(1).limit(4).map(Entry::word).collect(Collectors.toList())
                + " " + all.stream().mapToInt(String::length).average().orElse(-1) + all.stream().anyMatch("a"::equals);
        });
    }

    public static Object[] collectors() {
        return of("s string", "map<int,bigint>", (String s) -> Stream.of(s.split("[ ,]")).collect(Collectors.groupingBy(String::length, Collectors.counting())));
    }

    public static Object[] characterStreams() {
        return of("s string", "long", (String s) -> s.chars().filter(Character::isDigit).count() + IntStream.range(0, s.length()).map(s::charAt).distinct().sum() + Optional.of(s).map(String::length).filter(n -> n > 3).orElse(0));
    }

    public static Object[] newerStrings() {
        return of("s string", "string", (String s) -> "[%s][%s]%b".formatted(s.strip(), s.stripLeading(), s.isBlank())
            + s.lines().sorted(String.CASE_INSENSITIVE_ORDER).toList()
            + s.codePoints().filter(c -> c != 'a').collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            + java.util.regex.Pattern.compile("\\d+").matcher(s).results().toList().stream().map(found -> found.group()).collect(Collectors.joining()));
    }

    public static Object[] numberStreams() {
        return of("n int", "string", (Integer n) -> {
            IntSummaryStatistics all = IntStream.iterate(n, x -> x / 2).limit(5).summaryStatistics();
            return all.getMax() + " " + all.getAverage() + LongStream.rangeClosed(1, n % 9).mapToObj(Long::toString).collect(Collectors.toCollection(TreeSet::new))
                + Stream.concat(Stream.of(n), Stream.iterate(1, x -> x < n % 50, x -> 2 * x)).limit(4).mapToDouble(x -> x).anyMatch(x -> x == 4);
        });
    }

    public static Object[] records() {
        return of("s string", "string", (String s) -> {
            Set<Entry> entries = new HashSet<>();
            for (StringTokenizer words = new StringTokenizer(s, " ,"); words.hasMoreTokens();) entries.add(new Entry(words.nextToken(), s.length() % 3));
            return entries.toString();
        });
    }

    public static Object[] rankings() {
        return of("s string", "array<string>", (String s) -> Arrays.stream(s.split("\\s+")).collect(Collectors.toMap(w -> w, w -> 1, Integer::sum, LinkedHashMap::new))
            .entrySet().stream().sorted(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey())).map(Map.Entry::getKey).toArray(String[]::new));
    }

    public static Object[] smallCollections() {
        return of("s string, n int", "string", (String s, Integer n) -> {
            Map<Size, List<Integer>> bySize = new EnumMap<>(Size.class);
            PriorityQueue<Integer> least = new PriorityQueue<>(Collections.reverseOrder());
            BitSet seen = new BitSet();
            Stack<Integer> stack = new Stack<>();
            for (int c : s.chars().toArray()) {
                bySize.computeIfAbsent(Size.values()[c % 3], size -> new ArrayList<>()).add(c);
                least.add(c);
                seen.set(c % 90);
                stack.push(c);
            }
            return bySize + " " + least.poll() + seen.cardinality() + stack.search(97) + EnumSet.of(Size.SMALL, Size.values()[n & 1]) + List.of(s, "x").indexOf("x");
        });
    }

    public static Object[] rows() {
        return of("r struct<n:int,tags:array<string>,at:date>, m map<string,decimal(9,2)>", "struct<n:int,total:decimal(12,1),at:date>",
            (Row r, scala.collection.Map<String, BigDecimal> m) -> RowFactory.create(
                r.isNullAt(0) ? null : r.<Integer>getAs("n") + r.getList(1).size(), m.isEmpty() ? null : m.head()._2(), r.getDate(2)));
    }

    public static Object[] wrongResultType() { return of("n int", "int", (Integer n) -> n > 8 ? (Object) "text" : n); }
    public static Object[] comparedBoxes() { return of("a int, b int", "boolean", (Integer a, Integer b) -> a == b); }

    public static class Initial extends UDF {
        private final Text result = new Text();

        public Text evaluate(Text name, IntWritable count) {
            if (name == null || count == null) return null;
            result.set(name.toString().substring(0, count.get()) + name.getLength());
            return result;
        }
    }

    public static class Twice extends UDF {
        public long evaluate(long n) { return 2 * n; }
        public String evaluate(String s) { return s + s; }
    }

    public static class Words extends GenericUDF {
        private ListObjectInspector list;
        private ObjectInspectorConverters.Converter number;

        @Override
        public ObjectInspector initialize(ObjectInspector[] types) {
            list = (ListObjectInspector) types[0];
            number = ObjectInspectorConverters.getConverter(types[1], PrimitiveObjectInspectorFactory.javaIntObjectInspector);
            return PrimitiveObjectInspectorFactory.writableStringObjectInspector;
        }

        @Override
        public Object evaluate(DeferredObject[] values) throws HiveException {
            Object item = list.getListElement(values[0].get(), (Integer) number.convert(values[1].get()));
            return item == null ? null : new Text(PrimitiveObjectInspectorUtils.getString(item, (PrimitiveObjectInspector) list.getListElementObjectInspector()));
        }

        @Override
        public String getDisplayString(String[] parts) { return "words"; }
    }

    public static class Converted extends GenericUDF {
        private transient ObjectInspectorConverters.Converter[] converters;
        private final StringBuilder joined = new StringBuilder();
        private final IntWritable result = new IntWritable();

        @Override
        public ObjectInspector initialize(ObjectInspector[] types) {
            converters = new ObjectInspectorConverters.Converter[2];
            converters[0] = ObjectInspectorConverters.getConverter(types[0], PrimitiveObjectInspectorFactory.writableStringObjectInspector);
            converters[1] = ObjectInspectorConverters.getConverter(types[1], PrimitiveObjectInspectorFactory.writableIntObjectInspector);
            return PrimitiveObjectInspectorFactory.writableIntObjectInspector;
        }

        @Override
        public Object evaluate(DeferredObject[] values) throws HiveException {
            Text text = (Text) converters[0].convert(values[0].get());
            Integer number = getIntValue(values, 1, converters);
            if (text == null || number == null) return null;
            joined.setLength(0);
            result.set(joined.append(text).append(number).toString().hashCode() + text.hashCode());
            return result;
        }

        @Override
        public String getDisplayString(String[] parts) { return "converted"; }
    }

    public static class Longest extends UDF {
        public List<Text> evaluate(List<String> words, ArrayList<IntWritable> sizes) {
            return words.stream().filter(word -> word.length() > sizes.get(0).get()).map(Text::new).collect(Collectors.toList());
        }
    }

    public static class LastValue extends UDF {
        private final Text last = new Text();

        public Text evaluate(String s) {
            if (s != null) last.set(s);
            return last;
        }
    }

    public static Object[] hiveWritables() { return hive("s string, n int", Initial.class); }
    public static Object[] hiveOverload() { return hive("n bigint", Twice.class); }
    public static Object[] hiveGeneric() { return hive("xs array<string>, n int", Words.class); }
    public static Object[] hiveConverters() { return hive("s string, n int", Converted.class); }
    public static Object[] hiveLists() { return hive("xs array<string>, ns array<int>", Longest.class); }
    public static Object[] refusedLastValue() { return hive("s string", LastValue.class); }
}
