package io.flinkdelta.format.variant.convert;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;
import io.flinkdelta.format.variant.binary.VariantJsonWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/**
 * Casts to STRING or BYTES as Spark does. Strings and binaries keep their bytes, and an object or an array becomes JSON
 * text.
 */
final class BytesCast extends BytesConverter {
    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendLiteral(' ')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .toFormatter(Locale.ROOT);

    private static final DateTimeFormatter WITH_OFFSET = new DateTimeFormatterBuilder()
            .append(TIMESTAMP)
            .appendOffset("+HH:MM", "+00:00")
            .toFormatter(Locale.ROOT);

    private final boolean isBinary;
    private final ZoneId zone;
    private final VariantJsonWriter json = new VariantJsonWriter(scalar -> toText(scalar, WITH_OFFSET));

    BytesCast(Context context, Primitive type) {
        super(context, type, false);
        isBinary = type.is(TypeKind.BINARY);
        zone = context.rules().zone();
    }

    @Override
    boolean convert(int slot, ValueCursor value) {
        ValueType found = value.type();
        if (found == ValueType.STRING || found == ValueType.BINARY) {
            return isBinary
                    ? copy(slot, value.data(), value.start(), value.end())
                    : copyText(slot, value.data(), value.start(), value.end());
        } else if (found.isStringInFlink()) {
            byte[] text = VariantJsonWriter.toText(value).getBytes(US_ASCII);
            return isBinary ? copy(slot, text, 0, text.length) : copyText(slot, text, 0, text.length);
        } else if (isBinary) {
            return false;
        } else if (found == ValueType.TIMESTAMP) {
            byte[] text = toText(value, TIMESTAMP).getBytes(US_ASCII);
            return copyText(slot, text, 0, text.length);
        }
        json.writeBare(value);
        return copyText(slot, json.data(), 0, json.length());
    }

    private String toText(ValueCursor scalar, DateTimeFormatter ofInstants) {
        return switch (scalar.type()) {
            case TIMESTAMP ->
                ofInstants.format(
                        Instant.EPOCH.plus(scalar.bits(), ChronoUnit.MICROS).atZone(zone));
            case TIMESTAMP_NTZ ->
                TIMESTAMP.format(LocalDate.EPOCH.atStartOfDay().plus(scalar.bits(), ChronoUnit.MICROS));
            default -> VariantJsonWriter.toText(scalar);
        };
    }
}
