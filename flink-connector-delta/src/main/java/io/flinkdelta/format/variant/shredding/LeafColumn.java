package io.flinkdelta.format.variant.shredding;

import io.flinkdelta.common.vector.ValueVector;
import java.util.function.Consumer;
import org.apache.flink.annotation.Internal;

/** A Parquet column below a Variant. It is decoded only for the batches in which it is asked for. */
@Internal
public interface LeafColumn {
    /** Says, before the first batch, that {@link #values} may be called. */
    void open();

    /** The current batch. All the views of the Variant share it. */
    ValueVector values();

    /** Whether the current batch has nothing but nulls. */
    boolean isAllNull();

    /** The class of vector that it is decoded into. */
    Class<? extends ValueVector> vectorClass();

    /** In place of {@link #open}: returns what decodes the current batch into the caller's own vector. */
    Consumer<ValueVector> openDirect();
}
