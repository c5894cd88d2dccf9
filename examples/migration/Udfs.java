import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.api.java.UDF2;

/** JVM UDFs that call libraries, and so do not compile. Each has a rewrite in rewrites/. */
public final class Udfs {
  public static final class UserOf implements UDF1<String, String> {
    private static final ObjectMapper JSON = new ObjectMapper();

    public String call(String event) throws Exception {
      return event == null ? null : JSON.readTree(event).path("user").textValue();
    }
  }

  /** The chance that a normal error of this spread stays within the bound. */
  public static final class Within implements UDF2<Double, Double, Double> {
    public Double call(Double bound, Double spread) {
      return new NormalDistribution(null, 0, spread).probability(-bound, bound);
    }
  }
}
