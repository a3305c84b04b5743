package io.flinkdelta.format.parquet.metadata;

import io.flinkdelta.common.error.FormatException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.flink.annotation.Internal;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** A column chunk's offset index: where each data page is, and the row that it begins with. */
@Internal
public final class PageOffsets {
    private final long[] positions;

    /** Each page's first row, followed by the row group's row count. */
    private final long[] firstRows;

    private PageOffsets(List<PageLocation> pages, long rows) {
        positions = pages.stream().mapToLong(PageLocation::getOffset).toArray();
        firstRows = LongStream.concat(pages.stream().mapToLong(PageLocation::getFirst_row_index), LongStream.of(rows))
                .toArray();
    }

    /** Returns null if the chunk has no offset index, or the index does not match the chunk. */
    public static @Nullable PageOffsets read(ParquetFile file, RowGroup group, int column) {
        ColumnChunk chunk = group.getColumns().get(column);
        OffsetIndex index =
                file.readIndex(chunk.getOffset_index_offset(), chunk.getOffset_index_length(), new OffsetIndex());
        if (index == null) {
            return null;
        }
        PageOffsets offsets = new PageOffsets(index.getPage_locations(), group.getNum_rows());
        return offsets.fit(index.getPage_locations(), chunk.getMeta_data()) ? offsets : null;
    }

    /** The pages must follow each other to the end of the chunk, and each must have a row. */
    private boolean fit(List<PageLocation> pages, ColumnMetaData chunk) {
        long start = ParquetFile.firstPageOffset(chunk);
        boolean fits = firstRows[0] == 0 && count() > 0 && positions[0] >= start;
        for (int page = 0; fits && page < count(); page++) {
            long next = page + 1 < count() ? positions[page + 1] : start + chunk.getTotal_compressed_size();
            fits = rows(page) > 0 && positions[page] + pages.get(page).getCompressed_page_size() == next;
        }
        return fits;
    }

    public static FormatException mismatch() {
        return new FormatException("a page does not match its offset index");
    }

    public int count() {
        return positions.length;
    }

    public long position(int page) {
        return positions[page];
    }

    public long firstRow(int page) {
        return firstRows[page];
    }

    public long rows(int page) {
        return firstRows[page + 1] - firstRows[page];
    }

    public int pageOf(long row) {
        int found = Arrays.binarySearch(firstRows, row);
        return found < 0 ? -found - 2 : found;
    }
}
