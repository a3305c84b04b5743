package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.vector.ValueVector;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;

/** A Parquet leaf column below a Variant. It is decoded only for the batches that need it. */
@Internal
public interface LeafColumn {
    /** Call this before the first batch if {@link #values} may be called. */
    void open();

    /** Returns the current batch's values. All projections of the Variant share this vector. */
    ValueVector values();

    /** Whether the current batch has nothing but nulls. */
    boolean isAllNull();

    /** The class of vector that it is decoded into. */
    Class<? extends ValueVector> vectorClass();

    /**
     * Use this instead of {@link #open} to get a function that decodes the current batch into the caller's own vector.
     */
    Consumer<ValueVector> openDirect();
}
