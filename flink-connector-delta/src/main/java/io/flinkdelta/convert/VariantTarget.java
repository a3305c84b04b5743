package io.flinkdelta.convert;

import io.flinkdelta.variant.CanonicalBytes;
import io.flinkdelta.variant.Value;
import io.flinkdelta.vector.VariantVector;
import io.flinkdelta.vector.Vector;

/** VARIANT takes anything. */
final class VariantTarget extends Target {
    private final CanonicalBytes bytes = new CanonicalBytes();

    VariantTarget(Place place) {
        super(place);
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
    boolean convert(int slot, Value value) {
        ((VariantVector) vector()).set(slot, bytes.of(value));
        return true;
    }
}
