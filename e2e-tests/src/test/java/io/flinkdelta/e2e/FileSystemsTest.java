package io.flinkdelta.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.util.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Tables on HDFS, Azurite and MinIO, through Flink's own file systems for them. */
@Timeout(300)
@Tag("slow")
@EnabledIfEnvironmentVariable(named = AzureContainer.PORT_VARIABLE, matches = "\\d+")
@EnabledIfEnvironmentVariable(named = "TEST_HDFS_PORT", matches = "\\d+")
class FileSystemsTest {
    private static final String BATCH = "SET 'execution.runtime-mode' = 'batch';\n";

    private static LocalCluster cluster;

    /** The native plugin has 50 connections by default. Here one reader has two, as if many readers shared the 50. */
    @BeforeAll
    static void start() throws Exception {
        Assumptions.assumeTrue(
                Flink.isAtLeast("2.3") && Runtime.version().feature() < 23,
                "The plugins are Flink 2.3's, and Azure's has an old Hadoop");
        List<Path> lib = new ArrayList<>(Installation.of(Flink.LIB).lib());
        lib.addAll(List.of(Flink.optional("hadoop-client-api"), Flink.optional("hadoop-client-runtime")));
        Map<String, String> settings = new HashMap<>(Bucket.flinkSettings(Bucket.serverPort()));
        settings.putAll(Map.of(
                "s3.region",
                "us-east-1",
                "s3.path-style-access",
                "true",
                "s3.connection.max",
                "2",
                "fs.azure.storage.emulator.account.name",
                "storageemulator"));
        cluster = LocalCluster.start(new Installation(
                lib, List.of(Flink.optional("flink-s3-fs-native"), Flink.optional("flink-azure-fs-hadoop")), settings));
    }

    @AfterAll
    static void stop() {
        IOUtils.closeQuietly(cluster);
    }

    @Test
    void aChangelogFromEachStoreEqualsKernelsSnapshot() throws Exception {
        AzureContainer azure = new AzureContainer();
        URI hdfs = URI.create("hdfs://127.0.0.1:" + System.getenv("TEST_HDFS_PORT"));
        try (Bucket bucket = new Bucket();
                FileSystem hadoop = FileSystem.newInstance(hdfs, new Configuration())) {
            FolderFiles.copy(KernelRows.HISTORY, "items", (key, bytes) -> {
                bucket.put(key, bytes);
                azure.put(key, bytes);
                try (OutputStream file =
                        hadoop.create(new org.apache.hadoop.fs.Path("/" + bucket.name() + "/" + key), (short) 1)) {
                    file.write(bytes);
                }
            });
            List<String> roots = List.of(
                    hdfs + "/" + bucket.name(), "wasb://" + azure.name() + "@storageemulator", "s3://" + bucket.name());
            String script = roots.stream()
                    .map(root -> """
                    CREATE CATALOG %1$s WITH ('type' = 'delta', 'warehouse' = '%2$s/');
                    SELECT '%1$s', * FROM %1$s.`default`.items /*+ OPTIONS('scan.version' = '25', 'scan.ending-version' = '29', 'scan.on-change' = 'changelog') */;
                    """.formatted(URI.create(root).getScheme(), root))
                    .collect(joining());

            Map<String, List<String>> rows = new TreeMap<>();
            for (String change : Flink.rows(cluster, script)) {
                String[] cells = change.split(", ", 3);
                Session.apply(cells[0] + " " + cells[2], rows.computeIfAbsent(cells[1], store -> new ArrayList<>()));
            }

            List<String> expected = KernelRows.of(KernelRows.HISTORY, 29);
            assertThat(rows)
                    .containsOnlyKeys("hdfs", "s3", "wasb")
                    .allSatisfy((store, found) -> assertThat(found).containsExactlyInAnyOrderElementsOf(expected));
        }
    }

    /** The native plugin asks for the rest of a file, so a stream that is kept for the next range would hold a connection. */
    @Test
    void readersOfLargeFilesDoNotUseUpTheNativePluginsConnections(@TempDir Path folder) throws Exception {
        WideTable.write(folder);
        try (Bucket bucket = new Bucket()) {
            bucket.upload(folder, "wide", file -> true);

            assertThat(Flink.rows(cluster, BATCH + """
                    CREATE TABLE t (a BIGINT, b BIGINT, pad STRING, c BIGINT) WITH ('connector' = 'delta', 'path' = 's3://%s/wide',
                      'scan.parallelism' = '1', 'storage.max-retries' = '0', 'storage.request-timeout' = '40 s');
                    SELECT SUM(a + b + c) FROM t;
                    """.formatted(bucket.name())))
                    .containsExactly("7200300000");
        }
    }
}
