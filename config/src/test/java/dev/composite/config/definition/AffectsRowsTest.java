package dev.composite.config.definition;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AffectsRowsTest {
  @ParameterizedTest
  @ValueSource(classes = {Definition.class, SourceDefinition.class, ColumnDefinition.class})
  void everyPropertySaysWhetherAnEditNeedsARebuild(Class<?> record) {
    assertThat(record.getRecordComponents())
        .isNotEmpty()
        .allMatch(property -> property.isAnnotationPresent(AffectsRows.class));
  }
}
