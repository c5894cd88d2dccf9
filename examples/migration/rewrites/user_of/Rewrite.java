import dev.flashover.udf.*;

/** Takes a flat object without escapes, whose first key is "user" and whose others are not. */
public class Rewrite implements ColumnarFunction {
  private static final String TEXT = "\"[ !#-\\[\\]-~]*\"";
  private static final String VALUE = "(?:" + TEXT + "|-?(?:0|[1-9][0-9]{0,17})|true|false|null)";
  private static final String FLAT = "\\{\"user\": ?" + TEXT + "(?:, ?" + TEXT + ": ?" + VALUE + ")*\\}\\z";

  public Column evaluate(Column[] arguments) {
    Column event = arguments[0];
    Column isPlain = event.matchesRe(FLAT).and(event.containsRe(", ?\"user\"").not());
    return event.extractRe("^\\{\"user\": ?\"([^\"]*)", 1).deferUnless(isPlain);
  }
}
