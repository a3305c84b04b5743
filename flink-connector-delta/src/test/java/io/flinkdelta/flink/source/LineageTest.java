package io.flinkdelta.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.testing.SharedCluster;
import io.flinkdelta.testing.Sql;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.lineage.LineageDataset;
import org.apache.flink.streaming.api.lineage.LineageGraph;
import org.apache.flink.streaming.api.lineage.SourceLineageVertex;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
@ExtendWith(SharedCluster.class)
class LineageTest {
    @TempDir
    Path folder;

    private StreamGraph graph(Object path, String option) {
        StreamExecutionEnvironment environment = StreamExecutionEnvironment.getExecutionEnvironment();
        StreamTableEnvironment session = StreamTableEnvironment.create(environment);
        new Sql(session)
                .declare(path, "id BIGINT", option)
                .run("CREATE TABLE sink (id BIGINT) WITH ('connector' = 'blackhole')");
        session.createStatementSet()
                .addInsertSql("INSERT INTO sink SELECT * FROM t")
                .attachAsDataStream();
        return environment.getStreamGraph();
    }

    @ParameterizedTest
    @CsvSource({"scan.mode=bounded, BOUNDED", "scan.on-change=changelog, CONTINUOUS_UNBOUNDED"})
    void theJobNamesItsTableAndVersion(String option, Boundedness boundedness) throws IOException {
        TestTable.create(folder).commit(TestTable.add("f"));

        LineageGraph lineage = graph(folder, option).getLineageGraph();

        assertThat(lineage.relations()).hasSize(1);
        SourceLineageVertex source = lineage.relations().get(0).source();
        assertThat(source.boundedness()).isEqualTo(boundedness);
        LineageDataset dataset = source.datasets().get(0);
        assertThat(dataset.namespace()).isEqualTo("file");
        assertThat((Object) dataset.facets().get("delta"))
                .isEqualTo(Map.of("location", "file:" + folder, "tableId", "first-table", "version", "1"));
    }

    @Test
    void aPasswordIsLeftOut() throws IOException {
        TestTable.create(folder);

        LineageDataset dataset = graph("recorded://me:secret@bucket" + folder, "scan.on-change=changelog")
                .getLineageGraph()
                .sources()
                .get(0)
                .datasets()
                .get(0);

        assertThat(dataset.namespace()).isEqualTo("recorded://bucket");
        assertThat(dataset.name()).isEqualTo(folder.toString().substring(1));
        assertThat(dataset.facets().toString()).contains("recorded://bucket/").doesNotContain("secret");
    }
}
