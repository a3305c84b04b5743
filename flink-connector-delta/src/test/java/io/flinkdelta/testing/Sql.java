package io.flinkdelta.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.Assertions;

/** A SQL session on the test's MiniCluster. */
public final class Sql {
    /**
     * If a region restarts during a checkpoint, Flink can lose an event for one of its readers. The next checkpoint
     * then waits for that event until it expires, which by default is after ten minutes and fails the job.
     */
    public static final Map<String, String> LOST_CHECKPOINTS_EXPIRE = Map.of(
            "execution.checkpointing.timeout", "15 s", "execution.checkpointing.tolerable-failed-checkpoints", "5");

    private final TableEnvironment session;

    private Sql(EnvironmentSettings settings) {
        this(TableEnvironment.create(settings));
        set("parallelism.default", "2");
    }

    public Sql(TableEnvironment session) {
        this.session = session;
        set("table.local-time-zone", "UTC");
    }

    public static Sql batch() {
        return new Sql(EnvironmentSettings.inBatchMode());
    }

    public static Sql batch(ClassLoader classLoader) {
        return new Sql(EnvironmentSettings.newInstance()
                .inBatchMode()
                .withClassLoader(classLoader)
                .build());
    }

    public static Sql streaming() {
        return new Sql(EnvironmentSettings.inStreamingMode());
    }

    public TableEnvironment session() {
        return session;
    }

    public Sql set(String key, String value) {
        session.getConfig().set(key, value);
        return this;
    }

    /** Declares the table {@code t}. Options are given as {@code key=value}. */
    public Sql declare(Object path, String columns, String... options) {
        StringBuilder with = new StringBuilder("'connector' = 'delta', 'path' = '" + path + "'");
        for (String option : options) {
            with.append(", '")
                    .append(option.replace("'", "''").replaceFirst("=", "' = '"))
                    .append("'");
        }
        session.executeSql("DROP TABLE IF EXISTS t");
        session.executeSql("CREATE TABLE t (" + columns + ") WITH (" + with + ")");
        return this;
    }

    /** Runs statements whose results do not matter. */
    public Sql run(String... statements) {
        Stream.of(statements).forEach(session::executeSql);
        return this;
    }

    /** Creates the catalog {@code lake}. Takes more options as SQL. */
    public Sql catalog(Object warehouse, String... options) {
        return run("CREATE CATALOG lake WITH ('type' = 'delta', 'warehouse' = '%s'%s)"
                .formatted(
                        warehouse,
                        Stream.of(options).map(option -> ", " + option).collect(joining())));
    }

    /** Each row as Flink prints it, without its brackets. */
    public List<String> query(String sql) {
        return text(session.executeSql(sql));
    }

    public static List<String> text(TableResult result) {
        return collect(result).stream().map(Sql::text).toList();
    }

    static String text(Row row) {
        return row.toString().replaceFirst("(?s)^\\+I\\[(.*)]$", "$1");
    }

    /** Starts a query that need not end. */
    public RunningQuery start(String sql) {
        return new RunningQuery(session.executeSql(sql));
    }

    /** The rows as {@link Values}. */
    public List<List<Object>> values(String sql) {
        return changes(sql).stream().map(Changed::values).toList();
    }

    /** A row of a changelog. */
    public record Changed(RowKind kind, List<Object> values) {
        public boolean adds() {
            return kind == RowKind.INSERT || kind == RowKind.UPDATE_AFTER;
        }

        /** Applies changes in their order. No row may be retracted that is not there. */
        public static List<List<Object>> fold(List<Changed> changes) {
            List<List<Object>> rows = new ArrayList<>();
            for (Changed change : changes) {
                assertThat(change.adds() ? rows.add(change.values()) : rows.remove(change.values()))
                        .as("%s", change)
                        .isTrue();
            }
            return rows;
        }
    }

    public List<Changed> changes(String sql) {
        TableResult result = session.executeSql(sql);
        DataType type = result.getResolvedSchema().toSinkRowDataType();
        DataStructureConverter<Object, Object> converter = DataStructureConverters.getConverter(type);
        converter.open(getClass().getClassLoader());
        return collect(result).stream()
                .map(row -> new Changed(
                        row.getKind(), Values.ofRow((RowData) converter.toInternal(row), type.getLogicalType())))
                .toList();
    }

    /** Asserts that the query fails. Returns an assertion on the message of the connector's own error. */
    public AbstractStringAssert<?> assertFails(String sql) {
        Throwable thrown = Assertions.catchThrowable(() -> query(sql));
        assertThat(thrown).as("the failure of %s", sql).isNotNull();
        return assertThat(ownMessage(thrown));
    }

    /** The last cause, which is all that Flink's SQL client prints. */
    static String ownMessage(Throwable thrown) {
        Throwable root = thrown;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        assertThat(root.getStackTrace()[0].getClassName())
                .as("who threw %s", root)
                .startsWith("io.flinkdelta.");
        return root.getMessage();
    }

    private static List<Row> collect(TableResult result) {
        List<Row> rows = new ArrayList<>();
        CloseableIterator<Row> iterator = result.collect();
        iterator.forEachRemaining(rows::add);
        return rows;
    }
}
