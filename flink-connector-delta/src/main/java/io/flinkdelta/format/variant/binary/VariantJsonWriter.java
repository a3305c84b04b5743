package io.flinkdelta.format.variant.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.flinkdelta.common.error.LimitException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.UUID;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;

/**
 * Writes a value as JSON text in UTF-8. Equal values give equal text, however they were stored:
 * keys are sorted, and a decimal has no trailing zeros.
 */
@Internal
public final class VariantJsonWriter {
    /** A key is stored once but written for each use, so a small value could expand to gigabytes. */
    private static final int MAX_EXPANSION = 32;

    private static final int ALWAYS_ALLOWED = 16 << 20;
    private static final int NEVER_ALLOWED = 1 << 30;
    private static final int MAX_INTEGER_LENGTH = 20;

    private final OutputBuffer out = new OutputBuffer();
    private final Function<ValueCursor, String> textOfScalar;
    private long limit;

    public VariantJsonWriter() {
        this(VariantJsonWriter::toText);
    }

    /** Takes another spelling of the scalars for which JSON has no type. It must be ASCII that needs no escapes. */
    public VariantJsonWriter(Function<ValueCursor, String> textOfScalar) {
        this.textOfScalar = textOfScalar;
    }

    /** Writes the value, replacing the previous text. */
    public void write(ValueCursor value) {
        out.size = 0;
        if (value.type().isContainer()) {
            long stored = (long) value.end() - value.header() + value.keys().byteSize();
            limit = Math.min(ALWAYS_ALLOWED + MAX_EXPANSION * stored, NEVER_ALLOWED);
        }
        add(value);
    }

    /** Like {@link #write}, but without the quotes around a date, a time, a UUID and similar scalars. */
    public void writeBare(ValueCursor value) {
        write(value);
        if (out.data[0] == '"') {
            out.size -= 2;
            System.arraycopy(out.data, 1, out.data, 0, out.size);
        }
    }

    /** Returns the buffer. The text is its first {@link #length} bytes. */
    public byte[] data() {
        return out.data;
    }

    public int length() {
        return out.size;
    }

    @Override
    public String toString() {
        return new String(out.data, 0, out.size, UTF_8);
    }

    private void add(ValueCursor value) {
        switch (value.type()) {
            case OBJECT -> addEntries(value, '{', '}');
            case ARRAY -> addEntries(value, '[', ']');
            case STRING -> addString(value.data(), value.start(), value.end());
            case NULL -> out.addAscii("null");
            case BOOLEAN -> out.addAscii(value.bits() != 0 ? "true" : "false");
            case INT8, INT16, INT32, INT64 -> addInteger(value.bits());
            case DECIMAL4, DECIMAL8, DECIMAL16 -> addDecimal(value);
            case FLOAT, DOUBLE -> addFloatingPoint(value);
            default -> addQuoted(textOfScalar.apply(value));
        }
    }

    private void addEntries(ValueCursor container, char open, char close) {
        out.add(open);
        MetadataCursor keys = container.keys();
        EntryCursor entries = container.entries();
        for (boolean isFirst = true; entries.next(); isFirst = false) {
            if (!isFirst) {
                out.add(',');
            }
            if (container.type() == ValueType.OBJECT) {
                addString(keys.data(), keys.start(entries.keyId()), keys.end(entries.keyId()));
                out.add(':');
            }
            if (out.size > limit) {
                throw new LimitException("its JSON text is longer than " + limit + " bytes");
            }
            add(entries.value());
        }
        out.add(close);
    }

    private void addString(byte[] utf8, int start, int end) {
        out.add('"');
        int copied = start;
        for (int at = start; at < end; at++) {
            int next = utf8[at] & 0xFF;
            if (next < ' ' || next == '"' || next == '\\') {
                out.add(utf8, copied, at - copied);
                addEscape(next);
                copied = at + 1;
            }
        }
        out.add(utf8, copied, end - copied);
        out.add('"');
    }

    private void addEscape(int character) {
        int named = "\"\\\b\f\n\r\t".indexOf(character);
        out.add('\\');
        if (named >= 0) {
            out.add("\"\\bfnrt".charAt(named));
        } else {
            out.addAscii(character < 0x10 ? "u000" : "u001");
            out.add("0123456789ABCDEF".charAt(character & 0x0F));
        }
    }

    private void addInteger(long number) {
        out.reserve(MAX_INTEGER_LENGTH);
        out.size = NumberOutput.outputLong(number, out.data, out.size);
    }

    private void addDecimal(ValueCursor decimal) {
        if (!decimal.isCompact()) {
            out.addAscii(decimal.toDecimal().stripTrailingZeros().toPlainString());
            return;
        }
        long unscaled = decimal.bits();
        int scale = decimal.scale();
        for (; scale > 0 && unscaled % 10 == 0; scale--) {
            unscaled /= 10;
        }
        int firstDigit = out.size + (unscaled < 0 ? 1 : 0);
        addInteger(unscaled);
        if (scale > 0) {
            int zeros = Math.max(0, scale + 1 - (out.size - firstDigit));
            out.insert(firstDigit, zeros);
            Arrays.fill(out.data, firstDigit, firstDigit + zeros, (byte) '0');
            int point = out.size - scale;
            out.insert(point, 1);
            out.data[point] = '.';
        }
    }

    /** Jackson writes the shortest digits on any JDK. {@link Double#toString} does so only from JDK 19 on. */
    private void addFloatingPoint(ValueCursor value) {
        double number = value.toDouble();
        String text = value.type() == ValueType.FLOAT
                ? NumberOutput.toString((float) number, true)
                : NumberOutput.toString(number, true);
        if (Double.isFinite(number)) {
            out.addAscii(text);
        } else {
            addQuoted(text);
        }
    }

    private void addQuoted(String ascii) {
        out.add('"');
        out.addAscii(ascii);
        out.add('"');
    }

    /** The text of a scalar for which JSON has no type. */
    public static String toText(ValueCursor value) {
        long count = value.bits();
        return switch (value.type()) {
            case DATE -> LocalDate.ofEpochDay(count).toString();
            case TIME -> DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(count * 1000));
            case TIMESTAMP -> wallTime(count, ChronoUnit.MICROS) + "Z";
            case TIMESTAMP_NANOS -> wallTime(count, ChronoUnit.NANOS) + "Z";
            case TIMESTAMP_NTZ -> wallTime(count, ChronoUnit.MICROS);
            case TIMESTAMP_NTZ_NANOS -> wallTime(count, ChronoUnit.NANOS);
            case BINARY ->
                Base64.getEncoder().encodeToString(Arrays.copyOfRange(value.data(), value.start(), value.end()));
            case UUID -> {
                ByteBuffer bytes = ByteBuffer.wrap(value.data(), value.start(), ValueType.UUID.width);
                yield new UUID(bytes.getLong(), bytes.getLong()).toString();
            }
            default -> throw new IllegalArgumentException("JSON has a type for " + value.type());
        };
    }

    private static String wallTime(long count, ChronoUnit unit) {
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                Instant.EPOCH.plus(count, unit).atOffset(ZoneOffset.UTC));
    }
}
