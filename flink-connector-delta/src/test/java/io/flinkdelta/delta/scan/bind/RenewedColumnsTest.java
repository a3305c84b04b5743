package io.flinkdelta.delta.scan.bind;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.ScanStart;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.LocalJob;
import io.flinkdelta.testing.ParquetRows;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Under column mapping, a column can get another physical name. Each file has one row, whose every value is its
 * version.
 */
class RenewedColumnsTest {
    @TempDir
    Path folder;

    private TestTable table;
    private long version;

    /** Takes the columns as {@code name=physical name}. The commit adds a file, and may remove the one before. */
    private void commit(String tableId, boolean overwrites, String... columns) throws IOException {
        List<String> fields = new ArrayList<>();
        StringBuilder schema = new StringBuilder("message m {");
        for (String column : columns) {
            String[] names = column.split("=", -1);
            fields.add(
                    "{'name':'%s','type':'long','nullable':true,'metadata':{'delta.columnMapping.id':%d,'delta.columnMapping.physicalName':'%s'}}"
                            .formatted(names[0], (int) names[1].charAt(0), names[1]));
            schema.append("optional int64 ").append(names[1]).append(';');
        }
        Path file = new ParquetRows(MessageTypeParser.parseMessageType(schema + "}"))
                .write(
                        folder.resolve("f" + version),
                        1,
                        (row, unused) -> IntStream.range(0, columns.length).forEach(i -> row.add(i, version)));
        table = table != null ? table : new TestTable(folder);
        table.commit(
                "{'protocol':{'minReaderVersion':2,'minWriterVersion':5}}",
                TestTable.metadataWith(tableId, String.join(",", fields), "", "'delta.columnMapping.mode':'name'"),
                overwrites ? TestTable.remove("f" + (version - 1)) : "{'commitInfo':{}}",
                TestTable.add("f" + version, Files.size(file), "'partitionValues':{}"));
        version++;
    }

    private LocalJob stream(OnChange onChange) throws IOException {
        ScanSpec spec = Scans.stream(
                table.open(), new ScanStart.WithSnapshot(0), ScanEnd.atVersion(version - 1), onChange, false);
        return new LocalJob(
                        spec, new DeltaLog(table.open()).snapshot(version - 1).schema())
                .resume(Assertions::fail);
    }

    private List<String> appended() throws IOException {
        assertThat(stream(OnChange.CHANGELOG).net()).isEqualTo(KernelOracle.counts(folder, version - 1));
        return stream(OnChange.RE_EMIT).committed().stream()
                .map(row -> row.values().toString())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"t", "replaced"})
    void anOverwriteKeepsTheColumnsThatKeepTheirNames(String tableId) throws IOException {
        commit("t", false, "id=a", "v=b");
        commit(tableId, true, "id=c", "v=d", "added=e");

        assertThat(appended()).containsExactly("[0, 0, null]", "[1, 1, 1]");
    }

    @Test
    void oneColumnMayBeRenewedAmongOthers() throws IOException {
        commit("t", false, "id=a", "v=b");
        commit("t", true, "id=a", "v=c");

        assertThat(appended()).containsExactly("[0, 0]", "[1, 1]");
    }

    @Test
    void aColumnIsFollowedThroughRenamesOnBothSides() throws IOException {
        commit("t", false, "id=a", "first=b");
        commit("t", false, "id=a", "second=b");
        commit("t", true, "id=c", "second=d");
        commit("t", false, "id=c", "third=d");

        assertThat(appended()).containsExactly("[0, 0]", "[1, 1]", "[2, 2]", "[3, 3]");
    }

    @Test
    void aColumnThatWasDroppedAndAddedAgainIsAnother() throws IOException {
        commit("t", false, "id=a", "v=b");
        commit("t", false, "id=a");
        commit("t", false, "id=a", "v=c");

        assertThat(appended()).containsExactly("[0, null]", "[1, null]", "[2, 2]");
    }

    /** The first file stays in the table, and loses its value. */
    @Test
    void aColumnThatIsRenewedInPlaceUpdatesTheChangelog() throws IOException {
        commit("t", false, "id=a", "v=b");
        commit("t", false, "id=a", "v=c");

        assertThat(appended()).containsExactly("[0, 0]", "[1, 1]");
    }

    @Test
    void aPhysicalNameThatAReplacementReusesIsAnotherColumn() throws IOException {
        commit("t", false, "id=a", "old=b");
        commit("replaced", true, "id=a", "added=b");

        assertThat(appended()).containsExactly("[0, null]", "[1, 1]");
    }
}
