package io.flinkdelta.flink.table.pushdown;

/** A column of a {@link RandomTable}, or a field of its struct {@code r} or of its Variant {@code v}. */
record Column(String name, Domain domain, Place place, boolean isMapped) {
    enum Place {
        TOP,
        PARTITION,
        STRUCT,
        VARIANT
    }

    String reference() {
        return switch (place) {
            case TOP, PARTITION -> name;
            case STRUCT -> "t.r." + name;
            case VARIANT -> "t.v." + name;
        };
    }

    String physicalName() {
        return isMapped && place != Place.VARIANT ? "col-" + name : name;
    }
}
