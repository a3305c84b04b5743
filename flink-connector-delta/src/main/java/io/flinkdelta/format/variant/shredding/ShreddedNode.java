package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.error.UnsupportedException;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.ValueVector;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * How a file stores one node of a Variant: the root, a field or an element. At least one of {@code value} and
 * {@code typed} is set.
 *
 * @param isField whether the node is an object's field. A field is missing when both parts are null. Any other node is
 *     then a Variant null
 * @param value the encoded values that {@code typed} does not hold. For an object, these are the fields that are not
 *     shredded
 */
@Internal
public record ShreddedNode(
        ColumnGroup group,
        boolean isField,
        @Nullable LeafColumn value,
        @Nullable Typed typed) {
    /** A {@code typed_value}. */
    public sealed interface Typed {
        /** The columns at and below it. */
        Stream<LeafColumn> columns();
    }

    /** A column of one type. A decimal of over 18 digits is held as big-endian bytes. */
    public record Scalars(LeafColumn column, ValueType type, int scale) implements Typed {
        @Override
        public Stream<LeafColumn> columns() {
            return Stream.of(column);
        }

        /** Moves a cursor to a slot, which is not null, of the column's decoded values. */
        public void moveCursor(ValueVector values, int slot, ValueCursor cursor) {
            if (values instanceof BytesVector bytes) {
                moveCursorToBytes(bytes.data(), bytes.starts()[slot], bytes.lengths()[slot], cursor);
                return;
            }
            long bits = values.getNumber(slot);
            if (type.isDecimal()) {
                cursor.setDecimal(type, bits >> 63, bits, scale);
            } else {
                cursor.set(type, bits);
            }
        }

        private void moveCursorToBytes(byte[] data, int start, int length, ValueCursor cursor) {
            if (!type.isDecimal()) {
                cursor.setBytes(type, data, start, length);
                return;
            }
            long high = data[start] >> 7;
            long low = high;
            for (int at = start; at < start + length; at++) {
                high = high << 8 | low >>> 56;
                low = low << 8 | (data[at] & 0xFF);
            }
            cursor.setDecimal(type, high, low, scale);
        }
    }

    /** The shredded fields of an object, in the file's order. The group is null where the value is not an object. */
    public record Fields(ColumnGroup group, Map<String, ShreddedNode> byName) implements Typed {
        @Override
        public Stream<LeafColumn> columns() {
            return byName.values().stream().flatMap(ShreddedNode::columns);
        }
    }

    /** The elements of a shredded array. The list is null where the value is not an array. */
    public record Elements(ColumnGroup list, ShreddedNode element) implements Typed {
        @Override
        public Stream<LeafColumn> columns() {
            return element.columns();
        }
    }

    /** A layout that the specification does not allow. It is an error only for a projection that reads it. */
    public record Invalid(String clause) implements Typed {
        @Override
        public Stream<LeafColumn> columns() {
            throw UnsupportedException.feature(clause);
        }
    }

    Stream<LeafColumn> columns() {
        return Stream.concat(Stream.ofNullable(value), typed == null ? Stream.empty() : typed.columns());
    }
}
