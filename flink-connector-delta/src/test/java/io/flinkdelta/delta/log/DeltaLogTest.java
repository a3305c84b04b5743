package io.flinkdelta.delta.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.types.ColumnType.Unknown;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeltaLogTest {
    private static final String ID_COLUMN = "{'name':'id','type':'long','metadata':{%s}}";

    @TempDir
    Path table;

    private DeltaLog log() throws IOException {
        return new DeltaLog(Tables.open(table));
    }

    private Snapshot newest() throws IOException {
        return log().snapshot(log().newestVersion());
    }

    private void delete(long from, long to, String suffix) throws IOException {
        for (long version = from; version <= to; version++) {
            Files.delete(Tables.logFile(table, version, suffix));
        }
    }

    private static String protocol(String feature) {
        return "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':['%s'],'writerFeatures':['future']}}"
                .formatted(feature);
    }

    @Test
    void anIncompleteCheckpointGivesWayToAnOlderOne() throws IOException {
        Tables.copy("pyarrow-multi-part-checkpoint", table);
        List<Long> ids = Scans.ids(table, 14);
        delete(13, 13, "checkpoint.0000000002.0000000003.parquet");

        assertThat(DeltaLog.segment(Tables.open(table), 14).checkpoint().version())
                .isEqualTo(3);
        assertThat(Scans.ids(table, 14)).containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void aStaleHintDoesNotHideWhatFollowsCleanup() throws IOException {
        Tables.copy("pyarrow-multi-part-checkpoint", table);
        Files.writeString(table.resolve("_delta_log/_last_checkpoint"), "{\"version\":3}");
        delete(0, 12, "json");

        assertThat(newest().version()).isEqualTo(14);
        assertThatThrownBy(() -> log().snapshot(1)).hasMessageContaining("Version 1 was removed by log cleanup");
        assertThatThrownBy(() -> log().snapshot(15)).hasMessageContainingAll("Version 15 does not exist", "to 14");
    }

    @Test
    void aGapIsNotTakenForTheEnd() throws IOException {
        Tables.copy("spark-checksum", table);
        delete(4, 5, "json");

        assertThat(log().newestVersion()).isEqualTo(6);
        assertThatThrownBy(() -> Scans.ids(table, 6))
                .hasMessageContaining("the commits of versions 4 to 5 are missing");
    }

    @Test
    void aMissingSidecarIsNamed() throws IOException {
        Tables.copy("spark-checkpoint-v2", table);
        Path sidecar;
        try (Stream<Path> sidecars = Files.list(table.resolve("_delta_log/_sidecars"))) {
            sidecar = sidecars.sorted().findFirst().orElseThrow();
        }
        Files.delete(sidecar);

        assertThatThrownBy(() -> Scans.ids(table, 3)).hasMessageContaining(sidecar.getFileName() + " is missing");
    }

    @Test
    void strayFilesAreNotPartOfTheLog() throws IOException {
        TestTable.create(table);
        for (String suffix : List.of("json.tmp", "json#1", "checkpoint.parquet.tmp", "crc")) {
            TestTable.write(Tables.logFile(table, 1, suffix), TestTable.add("stray"));
        }
        Files.createFile(Tables.logFile(table, 0, "checkpoint.parquet"));

        assertThat(newest().version()).isZero();
        assertThat(Scans.ids(table, 0)).isEmpty();
    }

    @Test
    void aFolderWithoutALogIsNoTable() {
        assertThatThrownBy(this::newest).hasMessageContainingAll(table.toString(), "no _delta_log", "'path'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "columnMapping",
                "deletionVectors",
                "rowTracking",
                "timestampNtz",
                "typeWidening",
                "typeWidening-preview",
                "v2Checkpoint",
                "vacuumProtocolCheck"
            })
    void knownReaderFeaturesAreAccepted(String feature) throws IOException {
        TestTable.create(table).commit(protocol(feature));

        assertThat(newest().protocol().readerFeatures()).containsExactly(feature);
    }

    @ParameterizedTest
    @CsvSource({
        "geospatial,does not support",
        "catalogManaged,managed by a catalog",
        "catalogOwned-preview,managed by a catalog"
    })
    void otherReaderFeaturesAreRefusedByName(String feature, String cause) throws IOException {
        TestTable.create(table).commit(protocol(feature));

        assertThatThrownBy(this::newest).hasMessageContainingAll("Version 1", feature, cause);
        assertThat(log().snapshot(0).version()).isZero();
    }

    @Test
    void aLaterReaderVersionIsRefused() throws IOException {
        TestTable.create(table).commit("{'protocol':{'minReaderVersion':4,'minWriterVersion':8}}");

        assertThatThrownBy(this::newest).hasMessageContaining("reader version 4");
    }

    @Test
    void mappedColumnsWithoutTheFeatureAreRefused() throws IOException {
        String column = ID_COLUMN.formatted("'delta.columnMapping.physicalName':'col-1'");
        TestTable.create(table).commit(TestTable.metadataWith("t", column, "", "'delta.columnMapping.mode':'name'"));

        assertThatThrownBy(this::newest).hasMessageContaining("the protocol lacks column mapping");
    }

    @Test
    void anUnsupportedTypeChangeMakesItsColumnUnreadable() throws IOException {
        String column = ID_COLUMN.formatted("'delta.typeChanges':[{'fromType':'double','toType':'long'}]");
        TestTable.create(table)
                .commit(
                        "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':['typeWidening'],'writerFeatures':['typeWidening']}}",
                        TestTable.metadataWith("t", column, "", ""));

        assertThat(newest().schema().fields().get(0).type())
                .isEqualTo(new Unknown("long, after an unsupported change from double to long"));
    }
}
