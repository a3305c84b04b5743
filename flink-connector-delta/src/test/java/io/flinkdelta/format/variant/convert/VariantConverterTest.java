package io.flinkdelta.format.variant.convert;

import static org.assertj.core.api.Assertions.assertThat;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.FlinkTypes;
import io.flinkdelta.common.types.VariantRules;
import io.flinkdelta.common.vector.RowView;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.binary.MetadataCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.Scans;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.variant.BinaryVariant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The edges of the table of conversions, one example each. A missing result is a mismatch. */
class VariantConverterTest {
    private static String convert(Object document, String declared) {
        BinaryVariant variant = Documents.toFlink(Documents.encode(document));
        ValueCursor value = new ValueCursor(new MetadataCursor());
        value.keys().moveTo(variant.getMetadata(), 0, variant.getMetadata().length);
        value.decode(variant.getValue(), 0, variant.getValue().length);
        LogicalType type = Scans.type(declared);
        ColumnType view = FlinkTypes.ofVariantProjection(type);
        List<String> mismatches = new ArrayList<>();
        VariantConverter converter =
                VariantConverter.of(view, VariantRules.VIEW, "v", (path, wanted, found) -> mismatches.add(path));
        Vector vector = Vector.of(view);

        converter.begin(vector);
        converter.reserve(1);
        converter.set(0, value);
        converter.end();

        Object result = RowData.createFieldGetter(type, 0).getFieldOrNull(new RowView(new Vector[] {vector}));
        assertThat(mismatches).hasSize(result == null ? 1 : 0);
        return result == null ? null : result.toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            127                     | TINYINT         | 127
            128                     | TINYINT         |
            7.00                    | INT             | 7
            7.01                    | INT             |
            -9223372036854775808    | BIGINT          | -9223372036854775808
            9223372036854775808     | BIGINT          |
            9007199254740993        | DOUBLE          | 9.007199254740992E15
            0.1                     | FLOAT           | 0.1
            16777217.000000001      | FLOAT           | 1.6777218E7
            1.25                    | DECIMAL(2, 1)   | 1.3
            -1.25                   | DECIMAL(2, 1)   | -1.3
            9.95                    | DECIMAL(2, 1)   |
            0.00000000000000000005  | DECIMAL(20, 19) | 0.0000000000000000001
            1                       | BOOLEAN         |
            20000                   | DATE            |
            1700000000              | TIMESTAMP(0)    |
            """)
    void aNumberAndItsSpellingConvertAlike(String number, String declared, String result) {
        assertThat(convert(new BigDecimal(number), declared)).isEqualTo(result);
        assertThat(convert(number, declared)).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3.0       | INT           | 3
            3.5       | INT           |
            0x1p63    | BIGINT        |
            NaN       | BIGINT        |
            1e39      | FLOAT         |
            -Infinity | FLOAT         | -Infinity
            2.675     | DECIMAL(3, 2) | 2.68
            4.9e-324  | DECIMAL(3, 2) | 0.00
            NaN       | DECIMAL(3, 2) |
            2e23      | STRING        | 2.0E23
            NaN       | STRING        | NaN
            """)
    void doubles(double number, String declared, String result) {
        assertThat(convert(number, declared)).isEqualTo(result);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ' +12 '                        | INT              | 12
            .5                             | DOUBLE           | 0.5
            5.                             | INT              | 5
            12E2                           | SMALLINT         | 1200
            -infinity                      | DOUBLE           | -Infinity
            1e400                          | DOUBLE           |
            1e99999999                     | DECIMAL(38, 0)   |
            1e99999999                     | BIGINT           |
            1e-99999999                    | DECIMAL(38, 1)   | 0.0
            0e99999999                     | INT              | 0
            1e9999999999                   | DOUBLE           |
            ''                             | INT              |
            .                              | INT              |
            1e                             | INT              |
            1,000                          | INT              |
            1d                             | DOUBLE           |
            0x10                           | DOUBLE           |
            ١٢                             | INT              |
            TRUE                           | BOOLEAN          | true
            yes                            | BOOLEAN          |
            1970-01-03                     | DATE             | 2
            2023-02-29                     | DATE             |
            1970-01-03T00:00:00            | DATE             |
            9999999-01-01                  | DATE             |
            00:00:01.2349                  | TIME(3)          | 1234
            00:00:01.2349                  | TIME(0)          | 1000
            24:00:00                       | TIME(3)          |
            2024-02-29                     | TIMESTAMP(3)     | 2024-02-29T00:00
            2024-02-29 01:02:03.45678      | TIMESTAMP(3)     | 2024-02-29T01:02:03.456
            2024-02-29T01:02:03+0530       | TIMESTAMP_LTZ(6) | 2024-02-28T19:32:03
            9999-12-31T23:59:59.999999999Z | TIMESTAMP_LTZ(9) | 9999-12-31T23:59:59.999999999
            999999-01-01                   | TIMESTAMP(6)     |
            2024-02-29T01:02:03+19:00      | TIMESTAMP(6)     |
            2024-02-29T01:02:60            | TIMESTAMP(6)     |
            2024-02-29T01:02:03.           | TIMESTAMP(6)     |
            AP8Q                           | BYTES            |
            é😀x                           | VARCHAR(3)       | é😀x
            abcd                           | VARCHAR(3)       |
            {}                             | ROW<a INT>       |
            """)
    void strings(String text, String declared, String result) {
        assertThat(convert(text, declared)).isEqualTo(result);
    }

    @Test
    void aTimeTakesOnlyItsOwnKind() {
        assertThat(convert(Instant.ofEpochMilli(-1), "TIMESTAMP(0)")).isEqualTo("1969-12-31T23:59:59");
        assertThat(convert(LocalDateTime.of(2024, 1, 2, 3, 4), "TIMESTAMP_LTZ(6)"))
                .isEqualTo("2024-01-02T03:04");
        assertThat(convert(LocalDate.EPOCH, "TIMESTAMP(6)")).isNull();
        assertThat(convert(Instant.EPOCH, "DATE")).isNull();
        assertThat(convert(Instant.EPOCH, "TIME(3)")).isNull();
    }
}
