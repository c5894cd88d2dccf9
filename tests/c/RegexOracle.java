import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Java's answers, for regex_java_test.c. Each line of the file holds a pattern and its subjects, in
 * hex and apart by commas. The answer is a line of numbers: the group count, or -1 for a pattern
 * that Java rejects, then two searches of each subject, from its start and from its middle.
 */
class RegexOracle {
  private static final int NOT_A_BOUNDARY = -2;

  public static void main(String[] args) throws IOException {
    StringBuilder out = new StringBuilder();
    for (String line : Files.readAllLines(Path.of(args[0]))) {
      answer(Arrays.stream(line.split(",", -1)).map(HexFormat.of()::parseHex).toArray(byte[][]::new), out);
      out.append('\n');
    }
    System.out.print(out);
  }

  private static void answer(byte[][] fields, StringBuilder out) {
    Pattern pattern;
    try {
      pattern = Pattern.compile(new String(fields[0], UTF_8));
    } catch (PatternSyntaxException e) {
      out.append(-1);
      return;
    }
    out.append(pattern.matcher("").groupCount());
    for (int i = 1; i < fields.length; i++) {
      String subject = new String(fields[i], UTF_8);
      int[] offsets = byteOffsets(fields[i], subject);
      int middle = subject.length() / 2;
      search(pattern.matcher(subject), 0, offsets, out);
      search(pattern.matcher(subject), offsets[middle] < 0 ? 0 : middle, offsets, out);
    }
  }

  /** Where it began, then 0, or 1 and each group's span, or -1 if Java itself failed. */
  private static void search(Matcher matcher, int from, int[] offsets, StringBuilder out) {
    out.append(' ').append(offsets[from]);
    boolean found;
    try {
      found = matcher.find(from);
    } catch (RuntimeException e) {
      out.append(" -1");
      return;
    }
    out.append(found ? " 1" : " 0");
    for (int group = 0; found && group <= matcher.groupCount(); group++) {
      for (int index : new int[] {matcher.start(group), matcher.end(group)}) {
        out.append(' ').append(index < 0 ? -1 : offsets[index]);
      }
    }
  }

  /** For each index of `subject`, where the bytes can be cut without changing how they decode. */
  private static int[] byteOffsets(byte[] bytes, String subject) {
    int[] offsets = new int[subject.length() + 1];
    Arrays.fill(offsets, NOT_A_BOUNDARY);
    for (int cut = 0; cut <= bytes.length; cut++) {
      String head = new String(bytes, 0, cut, UTF_8);
      if (subject.equals(head + new String(bytes, cut, bytes.length - cut, UTF_8))) {
        offsets[head.length()] = cut;
      }
    }
    return offsets;
  }
}
