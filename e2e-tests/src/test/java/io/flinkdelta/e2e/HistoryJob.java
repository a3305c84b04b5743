package io.flinkdelta.e2e;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.TableEnvironment;

/**
 * A user's streaming job, which prints a table's appends, its changelog, and its changelog with each row's version. It
 * runs a compiled plan, which it writes if there is none. Takes the table, the plan's file and more options for the
 * DDL.
 */
public final class HistoryJob {
    private HistoryJob() {}

    public static void main(String[] arguments) {
        TableEnvironment session = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
        // The plan takes the tables' options from the session that runs it.
        session.getConfig().set("table.plan.compile.catalog-objects", "SCHEMA");
        String columns = "id BIGINT, p STRING, n BIGINT";
        String delta = "WITH ('connector' = 'delta', 'path' = '%s', %s, 'scan.on-change' = "
                .formatted(arguments[0], arguments[2]);
        session.executeSql(
                "CREATE TABLE appends (" + columns + ") " + delta + "'skip-commit', 'scan.starting-version' = '0')");
        session.executeSql(
                "CREATE TABLE changes (" + columns + ", PRIMARY KEY (id) NOT ENFORCED) " + delta + "'changelog')");
        session.executeSql("CREATE TABLE versions (ver BIGINT METADATA FROM 'commit-version' VIRTUAL) LIKE changes");
        session.executeSql(
                "CREATE TABLE versioned (id BIGINT, ver BIGINT) WITH ('connector' = 'print', 'print-identifier' = 'versioned')");
        for (String name : List.of("appended", "changed")) {
            session.executeSql("CREATE TABLE %s (%s) WITH ('connector' = 'print', 'print-identifier' = '%1$s')"
                    .formatted(name, columns));
        }
        if (!Files.exists(Path.of(arguments[1]))) {
            session.createStatementSet()
                    .addInsertSql("INSERT INTO appended SELECT * FROM appends")
                    .addInsertSql("INSERT INTO changed SELECT * FROM changes")
                    .addInsertSql("INSERT INTO versioned SELECT id, ver FROM versions WHERE id < 100")
                    .compilePlan()
                    .writeToFile(arguments[1]);
        }
        session.executePlan(PlanReference.fromFile(arguments[1]));
    }
}
