package io.flinkdelta.benchmark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.VariantType;

/**
 * Compares the CPU time of whole SQL queries on a Variant: through the inferred view, through {@code VARIANT_GET}, and
 * in Spark.
 */
public final class VariantSqlReport {
    private static final int FILES = 4;
    private static final int MANY_FILES = 100_000;
    private static final int ROUNDS = 5;

    /** A query, in which a field is written as {@code <name type>}. */
    private record Sum(String name, String select, String where, ToLongFunction<Map<String, Object>> ofEvent) {
        String text(String part, String field) {
            return part.replaceAll("<(\\w+) (\\w+)>", field);
        }
    }

    private static final String IS_WANTED = "<kind string> = '" + Operation.WANTED_KIND + "'";

    private static final List<Sum> SUMS = List.of(
            new Sum("one", "SUM(<user_id long>)", "TRUE", event -> (Long) event.get("user_id")),
            new Sum(
                    "three",
                    "SUM(<user_id long>) + SUM(<qty long>) + SUM(<score long>)",
                    "TRUE",
                    event -> (Long) event.get("user_id") + (Integer) event.get("qty") + (Integer) event.get("score")),
            new Sum("filter", "COUNT(*)", IS_WANTED, event -> event.get("kind").equals(Operation.WANTED_KIND) ? 1 : 0),
            new Sum(
                    "filter and one",
                    "SUM(<user_id long>)",
                    IS_WANTED,
                    event -> event.get("kind").equals(Operation.WANTED_KIND) ? (Long) event.get("user_id") : 0));

    private VariantSqlReport() {}

    /** Takes the folder for the files. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]).toAbsolutePath();
        System.setProperty(Layout.FOLDER, folder.toString());
        Path lake = folder.resolve("variant-lake");
        System.out.println(
                "| layout | query | view, CPU ms | VARIANT_GET, CPU ms | ratio to the view | Spark, CPU ms | Spark to VARIANT_GET |\n|---|---|--:|--:|--:|--:|--:|");
        try (SparkProcess spark = new SparkProcess(folder, 0);
                MiniCluster cluster = LocalJobs.startCluster()) {
            TableEnvironment session = LocalJobs.session(cluster);
            for (Layout layout : List.of(Layout.SHREDDED, Layout.UNSHREDDED)) {
                EventWriter.write(layout);
                write(lake.resolve(layout.name()), layout, FILES);
                useNewCatalog(session, lake);
                for (Sum sum : layout == Layout.SHREDDED ? SUMS : List.of(SUMS.get(0), SUMS.get(2))) {
                    compare(session, spark, lake.resolve(layout.name()), sum);
                }
            }
            write(lake.resolve("many"), Layout.SHREDDED, MANY_FILES);
            for (String table : List.of("SHREDDED", "UNSHREDDED", "many")) {
                double[] millis = Harness.inTurns(ROUNDS, () -> {
                    useNewCatalog(session, lake);
                    return Harness.millis(() -> session.from("`" + table + "$typed`"));
                });
                Harness.printRow("Inferring the view of %s: %,.0f ms", table, millis[0]);
            }
        }
    }

    /** The files are links to the layout's one file. */
    private static void write(Path root, Layout layout, int files) throws IOException {
        TableWriter writer =
                new TableWriter(root, RowType.of(new LogicalType[] {new VariantType()}, new String[] {"v"}));
        for (int file = 0; file < files; file++) {
            Files.createSymbolicLink(root.resolve(file + ".parquet"), layout.file());
            writer.add(file + ".parquet", "");
        }
        writer.commit();
    }

    private static void useNewCatalog(TableEnvironment session, Path lake) {
        session.useCatalog("default_catalog");
        session.executeSql("DROP CATALOG IF EXISTS lake");
        session.executeSql("CREATE CATALOG lake WITH ('type' = 'delta', 'warehouse' = '%s')".formatted(lake));
        session.useCatalog("lake");
    }

    private static void compare(TableEnvironment session, SparkProcess spark, Path table, Sum sum) throws Exception {
        long expected = FILES
                * Events.rows()
                        .map(VariantSqlReport::byName)
                        .mapToLong(sum.ofEvent())
                        .sum();
        String name = table.getFileName().toString();
        String call = "variant_get(v, '\\$.$1', '$2')";
        Harness.Trial view = () -> SparkReport.cpuMillis(
                session,
                sum.text(sum.select(), "t.v.$1"),
                "`%s$typed` t WHERE %s".formatted(name, sum.text(sum.where(), "t.v.$1")),
                expected);
        Harness.Trial function = () -> SparkReport.cpuMillis(
                session, sum.text(sum.select(), call), name + " WHERE " + sum.text(sum.where(), call), expected);
        // Spark reads only the paths if they are in a projection, but not if they are inside an aggregate.
        String paths = Stream.of("user_id", "qty", "score")
                .map(field -> sum.text("<" + field + " long>", call + " AS $1"))
                .collect(joining(", "));
        Harness.Trial inSpark = () -> {
            SparkProcess.Answer answer = spark.run("SELECT %s FROM (SELECT %s FROM delta.`%s` WHERE %s)"
                    .formatted(sum.text(sum.select(), "$1"), paths, table, sum.text(sum.where(), call)));
            answer.check(expected);
            return answer.cpuMillis();
        };

        double[] millis = Harness.inTurns(ROUNDS, view, function, inSpark);
        Harness.printRow(
                "| %s | %s | %,.0f | %,.0f | %.2f | %,.0f | %.2f |",
                name.toLowerCase(Locale.ROOT),
                sum.name(),
                millis[0],
                millis[1],
                millis[1] / millis[0],
                millis[2],
                millis[2] / millis[1]);
    }

    private static Map<String, Object> byName(List<Object> event) {
        Map<String, Object> fields = new HashMap<>();
        IntStream.range(0, event.size())
                .forEach(i -> fields.put(Events.ATTRIBUTES.get(i).name(), event.get(i)));
        return fields;
    }
}
