package io.flinkdelta.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.EventTable;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
@ExtendWith(SharedCluster.class)
class TemporalJoinTest {
    private static final int LAST = 29;

    /** Version v is committed at second 10 v. Each key is probed five seconds after each commit. */
    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void eachRowJoinsTheVersionOfItsTime(int parallelism, @TempDir Path folder) throws IOException {
        Tables.copy("spark-history", folder);
        List<List<Object>> expected = new ArrayList<>();
        for (long version = 0; version <= LAST; version++) {
            Files.setLastModifiedTime(
                    Tables.logFile(folder, version, "json"),
                    FileTime.from(Instant.ofEpochSecond(EventTable.BASE + 10 * version)));
            for (List<Object> row : KernelOracle.rows(folder, version)) {
                if ((Long) row.get(0) < 200) {
                    expected.add(Arrays.asList(version, row.get(0), row.get(1), row.get(2)));
                }
            }
        }
        Sql sql = Sql.streaming()
                .set("parallelism.default", Integer.toString(parallelism))
                .declare(
                        folder,
                        "id BIGINT, p STRING, n BIGINT, ts TIMESTAMP_LTZ(3) METADATA FROM 'commit-timestamp' VIRTUAL,"
                                + " WATERMARK FOR ts AS ts, PRIMARY KEY (id) NOT ENFORCED",
                        "scan.on-change=changelog",
                        "scan.starting-version=0",
                        "scan.ending-version=" + LAST)
                .run("""
                        CREATE TABLE probes (
                          i BIGINT, v AS i / 200, k AS MOD(i, 200), ts AS TO_TIMESTAMP_LTZ((CAST(%d AS BIGINT) + i / 200 * 10 + 5) * 1000, 3),
                          WATERMARK FOR ts AS ts - INTERVAL '1' SECOND
                        ) WITH ('connector' = 'datagen', 'fields.i.kind' = 'sequence', 'fields.i.start' = '0', 'fields.i.end' = '%d')""".formatted(EventTable.BASE, 200 * (LAST + 1) - 1));

        List<List<Object>> rows = sql.values(
                "SELECT v, id, p, n FROM probes JOIN t FOR SYSTEM_TIME AS OF probes.ts ON CAST(k AS BIGINT) = id");

        assertThat(expected).hasSizeGreaterThan(1000);
        assertThat(rows).hasSameSizeAs(expected);
        assertThat(new HashSet<>(rows)).isEqualTo(new HashSet<>(expected));
    }
}
