package io.flinkdelta.flink.internals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.apache.flink.FlinkVersion;
import org.apache.flink.table.catalog.ObjectPath;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Versions 4, 5 and 6 of the table were committed at 08:45:19.178, 19.813 and 20.442. */
@ExtendWith(SharedCluster.class)
@Tag("flink-internals")
class TimeTravelTest {
    private static final String NAME = "spark-time-travel-in-commit";
    private static final String TABLE = "`" + NAME + "`";

    private final Sql sql = Sql.batch().catalog(Tables.named("")).run("USE CATALOG lake");

    private static String asOf(String time) {
        return TABLE + " FOR SYSTEM_TIME AS OF TIMESTAMP '2026-12-25 " + time + "'";
    }

    private static int rowsAt(long version) throws IOException {
        return KernelOracle.rows(Tables.named(NAME), version).size();
    }

    @Test
    void aTableIsReadAsOfATime() throws IOException {
        assertThat(sql.query("SELECT id FROM " + asOf("08:45:19.812"))).hasSize(rowsAt(4));
        assertThat(sql.query("SELECT MAX(version) FROM " + asOf("08:45:20").replace(NAME, NAME + "$history")))
                .containsExactly("5");
        assertThat(sql.query("SELECT id FROM " + asOf("08:45:20.442"))).hasSize(rowsAt(6));
        sql.assertFails("SELECT id FROM " + asOf("09:00:00").replace("2026", "2999"))
                .contains("outside the table's history", "08:45:20.442Z");
    }

    @Test
    void theTimeIsInTheSessionsZoneAndEndsAStream() throws IOException {
        Sql lake = Sql.streaming().set("table.local-time-zone", "Asia/Tokyo").catalog(Tables.named(""));

        assertThat(lake.run("USE CATALOG lake").query("SELECT id FROM " + asOf("17:45:20")))
                .hasSize(rowsAt(5));
    }

    @ParameterizedTest
    @CsvSource({"1970-01-01 09:16:41, 1", "2020-01-01 00:00:00, 2"})
    void aTimeMeansTheSameWhereverItIsTyped(String time, String version, @TempDir Path folder) throws IOException {
        TestTable table = TestTable.create(folder.resolve("t"));
        table.commit(table.addIds("a", 1, 2)).commit(table.addIds("b", 2, 3));
        for (int i = 0; i <= 2; i++) {
            Files.setLastModifiedTime(
                    Tables.logFile(table.root(), i, "json"), FileTime.from(Instant.ofEpochSecond(1000 + i)));
        }
        Sql lake = Sql.batch()
                .catalog(folder)
                .run(
                        "CREATE CATALOG past WITH ('type' = 'delta', 'warehouse' = '%s', 'table-default.scan.timestamp' = '%s')"
                                .formatted(folder, time),
                        "USE CATALOG lake")
                .set("table.local-time-zone", "Asia/Tokyo");

        assertThat(lake.query("""
                SELECT MAX(id) FROM t FOR SYSTEM_TIME AS OF TIMESTAMP '%1$s'
                UNION ALL SELECT MAX(id) FROM t /*+ OPTIONS('timestampAsOf' = '%1$s') */
                UNION ALL SELECT version FROM `t$details` /*+ OPTIONS('scan.timestamp' = '%1$s') */
                UNION ALL SELECT MAX(id) FROM past.`default`.t""".formatted(time))).hasSize(4).containsOnly(version);
    }

    @Test
    void oneQueryCanReadSeveralTimes() throws IOException {
        assertThat(sql.query("SELECT id FROM %s UNION ALL SELECT id FROM %s UNION ALL SELECT id FROM %s"
                        .formatted(asOf("08:45:19.178"), asOf("08:45:19.813"), TABLE)))
                .hasSize(rowsAt(4) + rowsAt(5) + rowsAt(6));
        assertThat(sql.query("SELECT a.id FROM %s a LEFT JOIN (SELECT * FROM %s) b ON a.id = b.id WHERE b.id IS NULL"
                        .formatted(TABLE, asOf("08:45:19.178"))))
                .hasSize(rowsAt(6) - rowsAt(4));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM PAST AS b",
                "SELECT * FROM NOW a JOIN PAST b ON a.id = b.id",
                "SELECT * FROM PAST b JOIN NOW a ON a.id = b.id",
                "SELECT * FROM PAST UNION ALL SELECT * FROM PAST b"
            })
    void aTimeThatFlinkWouldDropIsRefused(String statement) {
        sql.assertFails(statement.replace("NOW", TABLE).replace("PAST", asOf("08:45:19.178")))
                .contains("has an alias or is in a view", "`" + NAME + "@v4`");
    }

    /**
     * Flink 2.1 keeps a temporary view as a plan, with its time. Later versions parse its SQL again, and drop the time.
     */
    @Test
    void aTemporaryViewKeepsItsTimeOrIsRefused() throws IOException {
        sql.run("CREATE TEMPORARY VIEW v AS SELECT * FROM " + asOf("08:45:19.178"));

        if (FlinkVersion.current() == FlinkVersion.v2_1) {
            assertThat(sql.query("SELECT * FROM v")).hasSize(rowsAt(4));
        } else {
            sql.assertFails("SELECT * FROM v").contains("has an alias or is in a view", "`" + NAME + "@v4`");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "2.4, convertIdentifier convertTemporalTable convertFrom",
        "2.3, getRelOptTable convertName convertTemporalTable convertFrom",
        "2.3, validateImpl validate validateNamespace validateQuery validateAlias validateFrom validateSelect"
    })
    void soIsAnyThatThePlannerIsNotKnownToKeep(String flinkVersion, String callers) {
        assertThatThrownBy(() -> TimeTravelGuard.check(new ObjectPath("d", "t"), "t@v4", flinkVersion, callers + " "))
                .hasMessageContainingAll("not known to keep the time", "`t@v4`");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "%s b", "(VALUES 1) a(n) JOIN %s b ON n = id"})
    void soIsATimeOnATemporaryTable(String from) {
        sql.run("CREATE TEMPORARY TABLE copied LIKE " + TABLE)
                .assertFails("EXPLAIN SELECT * FROM "
                        + from.formatted(asOf("08:45:19.178").replace(TABLE, "copied")))
                .contains("temporary table", "'scan.timestamp'");
    }

    @Test
    void butNotALookupInOneThatIsAlsoScanned() throws IOException {
        sql.run("CREATE TEMPORARY TABLE copied (now AS PROCTIME()) LIKE " + TABLE);

        assertThat(sql.query(
                        "SELECT b.id FROM (SELECT id, PROCTIME() now FROM %s) a JOIN copied FOR SYSTEM_TIME AS OF a.now b ON a.id = b.id UNION ALL SELECT id FROM copied"
                                .formatted(TABLE)))
                .hasSize(2 * rowsAt(6));
    }

    /** Flink validates this INSERT twice, and never plans the query that fails. */
    @Test
    void aLaterLookupIsNotTakenForOne() throws IOException {
        sql.run(
                "CREATE TEMPORARY TABLE sink (id BIGINT) WITH ('connector' = 'blackhole')",
                "EXPLAIN INSERT INTO sink (id) SELECT id FROM " + asOf("08:45:19.178"));
        assertThatThrownBy(() -> sql.query("SELECT nothing FROM " + asOf("08:45:19.178")))
                .hasMessageContaining("nothing");

        assertThat(sql.query(
                        "SELECT b.id FROM (SELECT id, PROCTIME() now FROM %s) a JOIN %1$s FOR SYSTEM_TIME AS OF a.now b ON a.id = b.id"
                                .formatted(TABLE)))
                .hasSize(rowsAt(6));
    }

    @Test
    void aTimeOrAVersionInTheNameGivesTheColumnsOfThen(@TempDir Path folder) throws IOException {
        Path table = folder.resolve("t");
        Tables.copy("spark-column-mapping-name", table);
        for (int version = 0; version <= 11; version++) {
            Files.setLastModifiedTime(
                    Tables.logFile(table, version, "json"), FileTime.from(Instant.ofEpochSecond(1000 + version)));
        }
        Sql lake = Sql.batch().catalog(folder).run("USE CATALOG lake");

        assertThat(lake.values("SELECT * FROM t FOR SYSTEM_TIME AS OF TIMESTAMP '1970-01-01 00:16:43'"))
                .containsExactlyInAnyOrderElementsOf(KernelOracle.rows(table, 3));
        assertThat(lake.values("SELECT * FROM `t@v3`"))
                .containsExactlyInAnyOrderElementsOf(KernelOracle.rows(table, 3));
        assertThat(lake.query("DESCRIBE `t@v3`")).anyMatch(column -> column.startsWith("tmp, INT"));
    }
}
