package io.flinkdelta.format.variant.infer;

import io.flinkdelta.format.variant.binary.EntryCursor;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.ValueType;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Summarises the values seen at one path of many Variants. The summary only grows, and does not depend on the order of
 * the values.
 */
@Internal
public final class ObservedType {
    /** Beyond this many keys, an object is taken to be a map. */
    public static final int MAX_FIELDS = 500;

    /** Whatever lies deeper is left as VARIANT. */
    public static final int MAX_DEPTH = 20;

    /** The accumulator stores these constants by name. */
    enum ValueKind {
        NULL,
        BOOLEAN,
        EXACT,
        FLOAT,
        DOUBLE,
        STRING,
        BINARY,
        DATE,
        TIMESTAMP,
        TIMESTAMP_NTZ,
        OBJECT,
        ARRAY
    }

    private final int depth;

    final Set<ValueKind> kinds = EnumSet.noneOf(ValueKind.class);

    /** The most digits that an exact number had before its point. */
    int digits;

    /** The most digits that an exact number had after its point, without trailing zeros. */
    int scale;

    boolean exceedsLong;

    final SortedMap<String, ObservedType> fields = new TreeMap<>();

    /** The summary of all fields together, once an object has too many keys. */
    @Nullable ObservedType values;

    @Nullable ObservedType elements;

    public ObservedType() {
        this(0);
    }

    private ObservedType(int depth) {
        this.depth = depth;
    }

    /** At the maximum depth, fields and elements are not examined. */
    boolean isAtMaxDepth() {
        return depth == MAX_DEPTH;
    }

    /** Adds a value, and returns whether the summary changed. */
    public boolean add(ValueCursor value) {
        boolean grew = kinds.add(kindOf(value.type()));
        if (value.type().isInteger() || value.type().isDecimal()) {
            grew |= addNumber(value.type().isInteger() ? BigDecimal.valueOf(value.bits()) : value.toDecimal());
        } else if (value.type().isContainer() && !isAtMaxDepth()) {
            for (EntryCursor entries = value.entries(); entries.next(); ) {
                ObservedType child = value.type() == ValueType.ARRAY
                        ? elements()
                        : field(value.keys().name(entries.keyId()));
                grew |= child.add(entries.value());
                grew |= foldFields();
            }
        }
        return grew;
    }

    /** Adds a value, but none of its fields or elements. */
    public void addShallow(ValueCursor value) {
        if (value.type().isContainer()) {
            kinds.add(kindOf(value.type()));
        } else {
            add(value);
        }
    }

    /** Makes room for numbers with this many digits after their point. */
    public void widenScale(int digitsAfterPoint) {
        scale = Math.max(scale, digitsAfterPoint);
    }

    /**
     * Lets the observer add the values under a key, or with a null key the elements. If it adds none, nothing changes.
     */
    public void addBelow(@Nullable String key, Consumer<ObservedType> observer) {
        ObservedType child = new ObservedType(depth + 1);
        if (!isAtMaxDepth()) {
            observer.accept(child);
        }
        if (!child.kinds.isEmpty()) {
            kinds.add(key == null ? ValueKind.ARRAY : ValueKind.OBJECT);
            (key == null ? elements() : field(key)).add(child);
            foldFields();
        }
    }

    private boolean addNumber(BigDecimal number) {
        int before = number.signum() == 0 ? 0 : number.precision() - number.scale();
        int after = number.scale() <= scale ? 0 : number.stripTrailingZeros().scale();
        boolean exceeds = before > 18 && number.toBigInteger().bitLength() >= Long.SIZE;
        boolean grew = before > digits || after > scale || (exceeds && !exceedsLong);
        digits = Math.max(digits, before);
        scale = Math.max(scale, after);
        exceedsLong |= exceeds;
        return grew;
    }

    public void add(ObservedType other) {
        kinds.addAll(other.kinds);
        digits = Math.max(digits, other.digits);
        scale = Math.max(scale, other.scale);
        exceedsLong |= other.exceedsLong;
        if (other.elements != null) {
            elements().add(other.elements);
        }
        if (other.values != null) {
            values().add(other.values);
        }
        other.fields.forEach((name, field) -> field(name).add(field));
        foldFields();
    }

    ObservedType field(String name) {
        return values != null ? values : fields.computeIfAbsent(name, unused -> new ObservedType(depth + 1));
    }

    ObservedType elements() {
        if (elements == null) {
            elements = new ObservedType(depth + 1);
        }
        return elements;
    }

    ObservedType values() {
        if (values == null) {
            values = new ObservedType(depth + 1);
        }
        return values;
    }

    /** Returns the summary of the values under all keys. */
    ObservedType allValues() {
        ObservedType all = new ObservedType(depth + 1);
        Stream.concat(Stream.ofNullable(values), fields.values().stream()).forEach(all::add);
        return all;
    }

    /** Turns the fields into a map's values once there are too many. */
    private boolean foldFields() {
        if (fields.isEmpty() || (values == null && fields.size() <= MAX_FIELDS)) {
            return false;
        }
        values = allValues();
        fields.clear();
        return true;
    }

    private static ValueKind kindOf(ValueType type) {
        return switch (type) {
            case NULL -> ValueKind.NULL;
            case BOOLEAN -> ValueKind.BOOLEAN;
            case INT8, INT16, INT32, INT64, DECIMAL4, DECIMAL8, DECIMAL16 -> ValueKind.EXACT;
            case FLOAT -> ValueKind.FLOAT;
            case DOUBLE -> ValueKind.DOUBLE;
            // Flink's VARIANT lacks these types, so a column gives them as strings.
            case STRING, UUID, TIME, TIMESTAMP_NANOS, TIMESTAMP_NTZ_NANOS -> ValueKind.STRING;
            case BINARY -> ValueKind.BINARY;
            case DATE -> ValueKind.DATE;
            case TIMESTAMP -> ValueKind.TIMESTAMP;
            case TIMESTAMP_NTZ -> ValueKind.TIMESTAMP_NTZ;
            case OBJECT -> ValueKind.OBJECT;
            case ARRAY -> ValueKind.ARRAY;
        };
    }
}
