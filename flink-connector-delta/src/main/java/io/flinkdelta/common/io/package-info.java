/** How files are read, whatever stores them: {@link io.flinkdelta.common.io.FileIO}, retries and reading ahead. */
package io.flinkdelta.common.io;
