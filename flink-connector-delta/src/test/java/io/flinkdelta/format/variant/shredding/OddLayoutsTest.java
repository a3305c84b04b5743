package io.flinkdelta.format.variant.shredding;

import static io.flinkdelta.testing.VariantTable.array;
import static io.flinkdelta.testing.VariantTable.object;
import static io.flinkdelta.testing.VariantTable.place;
import static io.flinkdelta.testing.VariantTable.shredded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.testing.Documents;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.VariantTable;
import io.flinkdelta.testing.VariantTable.RawRow;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.variant.Variant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Layouts that parquet-java does not write by itself: rare ones, and those that the specification forbids. */
class OddLayoutsTest {
    private static final String INT = "optional int32 typed_value;";
    private static final Variant A_AND_B = Documents.json("{'a': 1, 'b': 2}");
    private static final Variant SEVEN = Documents.json("7");

    @TempDir
    Path folder;

    private static Group keysOf(Variant variant, Group group) {
        return group.append("metadata", Binary.fromConstantByteBuffer(variant.getMetadataBuffer()));
    }

    private static Group valueOf(Variant variant, Group group) {
        return keysOf(variant, group).append("value", Binary.fromConstantByteBuffer(variant.getValueBuffer()));
    }

    private void write(String parts, RawRow... rows) throws IOException {
        VariantTable.create(folder).add(parts, List.of(rows));
    }

    private List<Object> read(String declared) throws IOException {
        return Scans.column(folder, declared);
    }

    @Test
    void aMissingValueIsAVariantNullUnlessItIsAField() throws IOException {
        write(shredded(object(place("a", array(INT)), place("b", INT))), row -> keysOf(A_AND_B, row), row -> {
            Group fields = keysOf(A_AND_B, row).addGroup("typed_value");
            fields.addGroup("a").addGroup("typed_value").addGroup("list").addGroup("element");
            fields.addGroup("b");
        });

        assertThat(read("STRING")).containsExactly("null", "{\"a\":[null]}");
        assertThat(read("ROW<a ARRAY<VARIANT>, b VARIANT>"))
                .containsExactly(null, Arrays.asList(List.of(Documents.Null.NULL), null));
    }

    @Test
    void valueColumnsMayBeLeftOutAndPartsComeInAnyOrder() throws IOException {
        write(
                "optional group typed_value { optional group a { " + INT + " } } required binary metadata;",
                row -> keysOf(A_AND_B, row)
                        .addGroup("typed_value")
                        .addGroup("a")
                        .append("typed_value", 5),
                row -> keysOf(A_AND_B, row).addGroup("typed_value"));

        assertThat(read("STRING")).containsExactly("{\"a\":5}", "{}");
        assertThat(read("ROW<b ARRAY<INT>, a INT>"))
                .containsExactly(Arrays.asList(null, 5L), Arrays.asList(null, null));
    }

    @Test
    void aListMayHaveTwoLevels() throws IOException {
        write(
                shredded("optional group typed_value (LIST) { repeated group array { optional binary value; " + INT
                        + " } }"),
                row -> keysOf(SEVEN, row)
                        .addGroup("typed_value")
                        .addGroup("array")
                        .append("typed_value", 5));

        assertThat(read("ARRAY<INT>")).containsExactly(List.of(5L));
    }

    @Test
    void aShreddedNameThatTheMetadataLacksIsAdded() throws IOException {
        RawRow row = group ->
                valueOf(A_AND_B, group).addGroup("typed_value").addGroup("ab").append("typed_value", 5);
        write(shredded(object(place("ab", INT))), row, row);

        Map<String, Object> whole = Map.of("a", BigDecimal.ONE, "ab", new BigDecimal(5), "b", new BigDecimal(2));
        assertThat(read("VARIANT")).containsExactly(whole, whole);
    }

    @Test
    void aFieldInBothPartsCountsAsShredded() throws IOException {
        write(
                shredded(object(place("a", INT))),
                row -> valueOf(A_AND_B, row)
                        .addGroup("typed_value")
                        .addGroup("a")
                        .append("typed_value", 5),
                row -> valueOf(A_AND_B, row).addGroup("typed_value").addGroup("a"));

        assertThat(read("STRING")).containsExactly("{\"a\":5,\"b\":2}", "{\"b\":2}");
        assertThat(read("ROW<a INT, b INT>")).containsExactly(List.of(5L, 2L), Arrays.asList(null, 2L));
    }

    @Test
    void aScalarInBothPartsIsAnError() throws IOException {
        write(shredded(INT), row -> valueOf(SEVEN, row).append("typed_value", 5));

        assertThatThrownBy(() -> read("VARIANT")).hasMessageContainingAll("row 0", "0.parquet", "conflict");
    }

    @Test
    void soAreShreddedFieldsOfAScalar() throws IOException {
        write(
                shredded(object(place("a", INT))),
                row -> valueOf(SEVEN, row).addGroup("typed_value").addGroup("a"));

        assertThatThrownBy(() -> read("STRING")).hasMessageContainingAll("row 0", "conflict");
    }

    @Test
    void anObjectThatEscapedShreddingIsNotTakenForNull() throws IOException {
        write(shredded(object(place("a", INT))), row -> valueOf(A_AND_B, row));

        assertThat(read("STRING")).containsExactly("{\"a\":1,\"b\":2}");
        assertThatThrownBy(() -> read("ROW<a INT>")).hasMessageContainingAll("row 0", "left out of the columns");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "optional int32 typed_value (INTEGER(32, false));",
                "optional fixed_len_byte_array(4) typed_value;",
                "optional int32 typed_value (TIME(MILLIS, false));",
                "repeated int32 typed_value;",
                "optional group typed_value { optional int32 bare; }"
            })
    void aTypeThatIsNotListedMattersOnlyToWhoReadsIt(String typedValue) throws IOException {
        write(shredded(object(place("a", INT), place("b", typedValue))), row -> {
            Group fields = keysOf(A_AND_B, row).addGroup("typed_value");
            fields.addGroup("a").append("typed_value", 5);
            fields.addGroup("b");
        });

        assertThat(read("ROW<a INT>")).containsExactly(List.of(5L));
        for (String declared : List.of("ROW<b INT>", "VARIANT")) {
            assertThatThrownBy(() -> read(declared))
                    .hasMessageContainingAll("0.parquet", "`v.typed_value.b.typed_value` has a type that");
        }
    }

    @Test
    void aGroupThatIsNoVariantIsAnError() throws IOException {
        write("optional int32 other;", row -> row.append("other", 1));

        assertThatThrownBy(() -> read("VARIANT"))
                .hasMessageContainingAll("0.parquet", "not a Variant's metadata and value");
    }
}
