package io.flinkdelta.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Uses a cluster whose lib folder lacks the connector. It has Flink's Parquet format, Hadoop, and a sink that is also
 * named delta.
 */
@Timeout(300)
@Tag("slow")
class DeploymentTest {
    @TempDir
    static Path folder;

    private static LocalCluster cluster;

    @BeforeAll
    static void start() throws Exception {
        List<Path> lib = new ArrayList<>(Installation.of(Flink.LIB).lib());
        lib.remove(Flink.CONNECTOR);
        Stream.of("flink-sql-parquet", "hadoop-client-api", "hadoop-client-runtime")
                .map(Flink::optional)
                .forEach(lib::add);
        lib.add(Jars.of(
                OtherDeltaSink.class,
                folder,
                Map.of(Jars.FACTORIES, OtherDeltaSink.class.getName().getBytes(UTF_8))));
        cluster = LocalCluster.start(new Installation(lib, List.of(), Map.of()));
    }

    @AfterEach
    void freeTheCluster() throws Exception {
        ClusterCleanup.end(cluster);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static List<String> withAddedJar(String script) throws Exception {
        return Flink.rows(cluster, """
                ADD JAR '%s';
                CREATE CATALOG lake WITH ('type' = 'delta', 'warehouse' = '%s');
                """.formatted(Flink.CONNECTOR, Flink.EXAMPLES) + script);
    }

    @Test
    void addJarGivesEveryFeature() throws Exception {
        assertThat(withAddedJar("""
                LOAD MODULE delta;
                CREATE FUNCTION isWeekday AS '%s' USING JAR '%s';
                CREATE TABLE t (now AS PROCTIME()) LIKE lake.`default`.orders;
                SET 'execution.runtime-mode' = 'batch';
                SELECT MAX(version) FROM lake.`default`.`orders$history`;
                SELECT VARIANT_GET(payload, '$.kind', 'STRING') FROM lake.`default`.events WHERE event_id = 5;
                SELECT f.order_id FROM t f JOIN t d ON f.`day` = d.`day` WHERE d.order_id = 1 AND f.order_id > 3;
                SET 'execution.runtime-mode' = 'streaming';
                SELECT a.order_id, d.`day`
                FROM t /*+ OPTIONS('scan.on-change' = 'changelog', 'startingVersion' = '3', 'endingVersion' = '3') */ a
                JOIN t FOR SYSTEM_TIME AS OF a.now d ON a.order_id - 1 = d.order_id AND isWeekday(d.`day`);
                """.formatted(IsWeekday.class.getName(), Jars.of(IsWeekday.class, folder))))
                .containsExactly("3", "view", "4", "-D, 10, 2026-03-03");
    }

    @Test
    void aJobCanBringItInItsJar() throws Exception {
        Path jar = Jars.of(OrdersJob.class, folder, Jars.entries(Flink.CONNECTOR));

        LocalCluster.Outcome outcome =
                cluster.flink("run", "-c", OrdersJob.class.getName(), jar.toString(), Flink.EXAMPLES + "/orders");

        assertThat(outcome.output())
                .contains("+I[2026-03-01, 59.75]", "+I[2026-03-02, 200.50]", "+I[2026-03-03, 241.00]");
    }

    @Test
    void itWorksBesideFlinksParquetAndDeltasSink() throws Exception {
        assertThat(withAddedJar("""
                SET 'execution.runtime-mode' = 'batch';
                CREATE TABLE t (order_id BIGINT) WITH ('connector' = 'delta', 'table_path' = '%s/orders', 'sink.parallelism' = '1');
                CREATE TABLE plain (order_id BIGINT) WITH ('connector' = 'filesystem', 'format' = 'parquet', 'path' = '%s/plain');
                INSERT INTO plain SELECT * FROM t;
                SELECT COUNT(*) FROM plain JOIN t USING (order_id);
                INSERT INTO t SELECT MAX(order_id) FROM t;
                """.formatted(Flink.EXAMPLES, folder))).containsExactly("10");
        assertThat(cluster.log("taskmanager-output")).contains("sunk> +I[12]");
    }
}
