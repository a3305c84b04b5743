package io.flinkdelta.format.variant.shredding;

import org.apache.flink.annotation.Internal;

/** How a file stores a Variant column. */
@Internal
public record ShreddedVariant(LeafColumn metadata, ShreddedNode root) {}
