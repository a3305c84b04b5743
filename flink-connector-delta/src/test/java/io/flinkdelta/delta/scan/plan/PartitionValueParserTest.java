package io.flinkdelta.delta.scan.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.Micros;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.scan.spec.ColumnBinding.PartitionColumn;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PartitionValueParserTest {
    private static final Primitive TIMESTAMP = Primitive.of(TypeKind.TIMESTAMP);
    private static final long MICROS = Micros.of(Instant.parse("2021-01-02T03:04:06.000003Z"));

    private static Constant parse(String text, Primitive table, Primitive declared, String zone) {
        PartitionColumn column = new PartitionColumn(Field.of("p", declared), table);
        return new PartitionValueParser(List.of(column), ZoneId.of(zone))
                .parse(Map.of("P", text))
                .get(0);
    }

    @ParameterizedTest
    @CsvSource({
        "2021-01-02 03:04:06.000003, UTC",
        "2021-01-02 12:04:06.000003, Asia/Tokyo",
        "2021-01-02 03:04:06.000003Z, Asia/Tokyo",
        "2021-01-02T03:04:06.000003Z, Asia/Tokyo",
        "2021-01-02T08:34:06.000003999+05:30, Asia/Tokyo"
    })
    void oneInstantHasManySpellings(String text, String zone) {
        assertThat(parse(text, TIMESTAMP, TIMESTAMP, zone)).isEqualTo(new Constant.OfLong(MICROS));
    }

    @Test
    void aTimestampWithoutAnOffsetNeedsTheWritersZone() throws IOException {
        PartitionValueParser parser =
                new PartitionValueParser(List.of(new PartitionColumn(Field.of("p", TIMESTAMP), TIMESTAMP)), null);
        AddFile file = new AddFile("f", Map.of("p", "2021-01-02 03:04:06"), 1, 0, null, null, null, true);
        DeltaTable table = Tables.open("/t");

        assertThatThrownBy(() -> parser.parse(table, 7, file))
                .hasMessageContainingAll("f of version 7", "`p`", "'partition.time-zone'");
        assertThat(parser.parse(Map.of("p", "2021-01-02T03:04:06.000003Z")))
                .containsExactly(new Constant.OfLong(MICROS));
        assertThat(parser.parse(Map.of("p", ""))).containsExactly(Constant.NULL);
    }

    @Test
    void anEmptyStringIsAValueWhereTheTableAllowsNoNull() {
        Field label = new Field("p", "p", null, Primitive.of(TypeKind.STRING), false);
        PartitionValueParser parser = new PartitionValueParser(List.of(PartitionColumn.of(label, label)), null);

        assertThat(parser.parse(Map.of("p", ""))).containsExactly(Constant.utf8(""));
        assertThatThrownBy(() -> parser.parse(Map.of())).hasMessageContaining("is NULL, but is declared NOT NULL");
    }

    static Stream<Arguments> widenings() {
        return Stream.of(
                Arguments.of("-7", Primitive.of(TypeKind.BYTE), Primitive.of(TypeKind.LONG), new Constant.OfLong(-7)),
                Arguments.of("-7", Primitive.of(TypeKind.INTEGER), Primitive.decimal(12, 2), new Constant.OfLong(-700)),
                Arguments.of(
                        "1E+1", Primitive.decimal(3, 1), Primitive.decimal(30, 1), new Constant.OfBytes(new byte[] {100
                        })),
                Arguments.of(
                        "0.1",
                        Primitive.of(TypeKind.FLOAT),
                        Primitive.of(TypeKind.DOUBLE),
                        new Constant.OfLong(Double.doubleToLongBits((double) 0.1f))),
                Arguments.of(
                        "-inf",
                        Primitive.of(TypeKind.FLOAT),
                        Primitive.of(TypeKind.FLOAT),
                        new Constant.OfInt(0xFF80_0000)),
                Arguments.of(
                        "1970-01-02",
                        Primitive.of(TypeKind.DATE),
                        Primitive.of(TypeKind.TIMESTAMP_NTZ),
                        new Constant.OfLong(86_400_000_000L)),
                Arguments.of(
                        "1970-01-01 00:00:01",
                        Primitive.of(TypeKind.TIMESTAMP_NTZ),
                        Primitive.of(TypeKind.TIMESTAMP_NTZ),
                        new Constant.OfLong(1_000_000)),
                Arguments.of(
                        "1969-12-31T23:59:59.9999Z",
                        TIMESTAMP,
                        new Primitive(TypeKind.TIMESTAMP, 3, 0),
                        new Constant.OfLong(-1000)),
                Arguments.of(
                        "INTERVAL '-1-2' YEAR TO MONTH",
                        Primitive.MONTHS_INTERVAL,
                        Primitive.of(TypeKind.LONG),
                        new Constant.OfLong(-14)),
                Arguments.of(
                        "INTERVAL '1 00:00:02.5' DAY TO SECOND",
                        Primitive.MICROS_INTERVAL,
                        Primitive.MICROS_INTERVAL,
                        new Constant.OfLong(86_402_500_000L)),
                Arguments.of("", Primitive.of(TypeKind.STRING), Primitive.of(TypeKind.STRING), Constant.NULL),
                Arguments.of(
                        "null", Primitive.of(TypeKind.STRING), Primitive.of(TypeKind.STRING), Constant.utf8("null")));
    }

    @ParameterizedTest
    @MethodSource("widenings")
    void valuesTakeTheDeclaredType(String text, Primitive table, Primitive declared, Constant expected) {
        assertThat(parse(text, table, declared, "Asia/Tokyo")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "12x,INTEGER",
        "128,BYTE",
        "1.5,LONG",
        "1e999999999,LONG",
        "1.0f,FLOAT",
        "yes,BOOLEAN",
        "2023-02-29,DATE",
        "2023-02-01 10:00,DATE",
        "2023-02-01 25:00:00,TIMESTAMP"
    })
    void nothingIsGuessed(String text, TypeKind kind) {
        assertThatThrownBy(() -> parse(text, Primitive.of(kind), Primitive.of(kind), "UTC"))
                .isInstanceOf(FormatException.class)
                .hasMessage("the value '%s' of the partition column `p` is not a valid %s", text, kind.deltaName());
    }
}
