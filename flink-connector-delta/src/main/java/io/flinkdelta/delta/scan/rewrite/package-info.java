/**
 * Drops the rows that a commit only copied from removed files to added files, before a changelog emits them. See
 * {@link io.flinkdelta.delta.scan.rewrite.CopyCanceller}.
 */
package io.flinkdelta.delta.scan.rewrite;
