package io.flinkdelta.services.hive;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiveTableTest {
    @ParameterizedTest
    @CsvSource({
        "spark.sql.sources.provider, DELTA, SequenceFileInputFormat, delta",
        "table_type, delta, '', delta",
        "classification, delta, '', delta",
        "storage_handler, io.delta.hive.DeltaStorageHandler, '', delta",
        "classification, delta, org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat, symlink manifest",
        "spark.sql.sources.provider, org.apache.hudi, '', hudi",
        "other, delta, org.apache.hadoop.hive.ql.io.orc.OrcInputFormat, orc",
        "other, delta, '', unknown"
    })
    void theFormatComesFromTheParametersAndThenFromTheInputFormat(
            String key, String value, String inputFormat, String format) {
        assertThat(new HiveTable("t", "EXTERNAL_TABLE", "", Map.of(key, value), "", inputFormat, Map.of()).format())
                .isEqualTo(format);
    }

    @ParameterizedTest
    @CsvSource({
        "s3://w/t-__PLACEHOLDER__, path, s3://lake/t, s3://lake/t",
        "s3://w/t, PATH, s3://lake/t, s3://lake/t",
        "s3://w/t, other, s3://lake/t, s3://w/t",
        "s3://w/t-__PLACEHOLDER__, other, s3://lake/t, ''"
    })
    void theSerdesPathWinsOverTheLocation(String location, String key, String value, String path) {
        assertThat(new HiveTable("t", "", "", Map.of(), location, "", Map.of(key, value)).path())
                .isEqualTo(path);
    }
}
