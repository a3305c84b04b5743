package io.flinkdelta.format.variant.convert;

import io.flinkdelta.common.vector.VariantVector;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.binary.ValueCursor;
import io.flinkdelta.format.variant.binary.VariantCanonicalizer;

/** Converts any value to Flink's VARIANT. */
final class WholeVariantConverter extends VariantConverter {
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
}
