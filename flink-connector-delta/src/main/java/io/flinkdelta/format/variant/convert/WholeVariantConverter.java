package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.vector.VariantVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.VariantCanonicalizer;
import org.apache.flink.annotation.Internal;
import org.apache.flink.types.variant.BinaryVariant;

/** Converts any value to Flink's VARIANT. */
@Internal
public final class WholeVariantConverter extends VariantConverter {
    private final VariantCanonicalizer bytes = new VariantCanonicalizer();

    WholeVariantConverter(Context context) {
        super(context);
    }

    @Override
    public void begin(Vector into) {
        super.begin(into);
        ((VariantVector) into).clear();
    }

    @Override
    boolean keepsNull() {
        return true;
    }

    @Override
    boolean convert(int slot, ValueCursor value) {
        ((VariantVector) vector()).set(slot, bytes.canonicalize(value));
        return true;
    }

    /** Writes a value that is already canonical. */
    public void set(int slot, BinaryVariant value) {
        ((VariantVector) vector()).set(slot, value);
        setNotNull(slot);
    }
}
