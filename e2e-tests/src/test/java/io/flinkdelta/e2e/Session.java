package io.flinkdelta.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterators;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import javax.annotation.Nullable;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.util.ExceptionUtils;
import org.assertj.core.api.Assertions;

/** A SQL session in the test's JVM, whose jobs run on a cluster. It saves the start of a SQL client for each query. */
final class Session {
    private final TableEnvironment environment;
    private @Nullable TableResult lastInsert;

    private Session(LocalCluster cluster, String mode) {
        Configuration settings = cluster.configuration();
        settings.setString("execution.runtime-mode", mode);
        settings.setString("table.local-time-zone", "UTC");
        environment = TableEnvironment.create(settings);
    }

    static Session batch(LocalCluster cluster) {
        return new Session(cluster, "batch");
    }

    static Session streaming(LocalCluster cluster) {
        return new Session(cluster, "streaming").set("execution.checkpointing.interval", "300 ms");
    }

    TableEnvironment environment() {
        return environment;
    }

    Session set(String key, String value) {
        environment.getConfig().set(key, value);
        return this;
    }

    Session run(String... statements) {
        Stream.of(statements).forEach(environment::executeSql);
        return this;
    }

    /** Runs statements as the SQL client would, and returns the rows of their queries. An INSERT is only submitted. */
    List<String> script(String text) {
        List<String> found = new ArrayList<>();
        for (String statement : text.strip().split(";\\s*", -1)) {
            Matcher setting = Pattern.compile("SET '(.*)' = '(.*)'").matcher(statement);
            if (setting.matches()) {
                set(setting.group(1), setting.group(2));
            } else if (statement.startsWith("INSERT")) {
                lastInsert = environment.executeSql(statement);
            } else if (!statement.isEmpty()) {
                rows(statement).stream().filter(row -> !row.equals("OK")).forEach(found::add);
            }
        }
        return found;
    }

    /** Runs a script that ends with an INSERT, and returns the job. */
    JobClient submit(String text) {
        script(text);
        return lastInsert.getJobClient().orElseThrow();
    }

    /** Starts a query. Each row is its kind and its values, such as {@code +I 1, a}. */
    Iterator<String> start(String sql) {
        Iterator<Row> rows = environment.executeSql(sql).collect();
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, 0), false)
                .map(row -> row.getKind().shortString() + " " + row.toString().replaceFirst("(?s)^..\\[(.*)]$", "$1"))
                .iterator();
    }

    /** Returns the rows that are left after all of a query's changes. */
    List<String> rows(String sql) {
        List<String> rows = new ArrayList<>();
        start(sql).forEachRemaining(change -> apply(change, rows));
        return rows;
    }

    /** No row may be retracted that is not there. */
    static void apply(String change, List<String> rows) {
        assertThat(change.startsWith("+") ? rows.add(change.substring(3)) : rows.remove(change.substring(3)))
                .as(change)
                .isTrue();
    }

    Throwable failure(String sql) {
        return Assertions.assertThatThrownBy(() -> rows(sql)).actual();
    }

    /** Returns the last cause, which is all that Flink's SQL client prints. */
    static String shown(Throwable failure) {
        String trace = ExceptionUtils.stringifyException(failure);
        return trace.lines()
                .filter(line -> line.startsWith("Caused by: "))
                .reduce((first, second) -> second)
                .orElse(failure.toString());
    }
}
