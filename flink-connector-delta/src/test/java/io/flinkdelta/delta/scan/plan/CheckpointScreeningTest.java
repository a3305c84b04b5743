package io.flinkdelta.delta.scan.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.delta.scan.ScanPlanner;
import io.flinkdelta.testing.ParquetRows;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A checkpoint's files are skipped by their partitions before it is known whether they are live. */
class CheckpointScreeningTest {
    @TempDir
    Path folder;

    private List<String> files(long version) throws IOException {
        return Scans.files(Scans.spec(new TestTable(folder).open(), version, 1)).stream()
                .map(slice -> slice.file().path())
                .toList();
    }

    @Test
    void aPartitionValueOfAnOlderTypeIsAFaultOnlyWhileItsFileIsLive() throws IOException {
        String old = TestTable.add("old", 1, "'partitionValues':{'p':'text'}");
        String asText = TestTable.metadataWith("t", TestTable.fields("p:string"), "'p'", "");
        new TestTable(folder)
                .commit(TestTable.PROTOCOL, asText, old)
                .commit(
                        TestTable.metadataWith("t", TestTable.fields("p:integer"), "'p'", ""),
                        TestTable.add("new", 1, "'partitionValues':{'p':'1'}"))
                .commit(TestTable.remove("old"));
        Files.delete(Tables.logFile(folder, 0, "json"));
        TestTable.write(
                Tables.logFile(folder, 0, "checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json"),
                "{'checkpointMetadata':{'version':0}}",
                TestTable.PROTOCOL,
                asText,
                old);

        assertThat(files(2)).containsExactly("new");
        assertThatThrownBy(() -> files(1)).hasMessageContainingAll("old", "text");
    }

    /** The checkpoint has a and b of 10 bytes, and c of 20. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'remove':{'path':'a','size':10}} | 2
            {'remove':{'path':'c','size':20}} | 2
            {'remove':{'path':'c'}}           | 2
            {'remove':{'path':'d','size':10}} | 3
            {'add':{'path':'c','size':20}}    | 3
            {'add':{'path':'d','size':20}}    | 4
            """)
    void onlyLiveFilesCountAsSkipped(String action, int live) throws IOException {
        TestTable table = TestTable.create(folder).commit(TestTable.PROTOCOL, TestTable.metadata("t"), action);
        MessageType schema = MessageTypeParser.parseMessageType(
                "message m { optional group add { optional binary path (STRING); optional int64 size; } }");
        List<String> paths = List.of("a", "b", "c");
        new ParquetRows(schema)
                .write(
                        Tables.logFile(folder, 0, "checkpoint.parquet"),
                        paths.size(),
                        (row, n) ->
                                row.addGroup("add").append("path", paths.get(n)).append("size", n == 2 ? 20L : 10L));

        try (ScanPlanner planner = ScanPlanner.fromStart(Scans.spec(table.open(), 1, 1), partition -> false)) {
            assertThat(planner.next(false, true).pruningResults())
                    .isEqualTo(Map.of(FilePruningResult.SKIPPED_BY_JOIN, live));
        }
    }
}
