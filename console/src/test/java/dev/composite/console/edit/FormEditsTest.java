package dev.composite.console.edit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.composite.host.edit.DefinitionText;
import dev.composite.host.edit.Pointer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class FormEditsTest {
  @Test
  void anEditRewritesOnlyWhatItChangesAndKeepsEveryComment() {
    String written =
        """
        # yaml-language-server: $schema=schema.json
        id: t   # permanent
        sources:
          # The till. 💶
          - alias: a
            file: 'a #1.csv' # exported nightly
            # Voids are noise.
            where: a.state = "ok"
          # Kept by hand.
          - {alias: b, file: b.csv}
        columns: [ # few
          {name: id, from: a.id}]
        # The end.
        """;

    String edited =
        new DefinitionText(written)
            .edit(
                draft -> {
                  Pointer.of("/sources/0/file").put(draft, "a.csv");
                  Pointer.of("/sources/0/key").put(draft, List.of("id"));
                  Lists.move(draft, Pointer.of("/sources/1"), -1);
                  ColumnsForm.addCopy(draft, "b.name");
                  draft.set("name", "T");
                })
            .yaml();

    assertThat(edited)
        .isEqualTo(
            """
            # yaml-language-server: $schema=schema.json
            id: t   # permanent
            name: T
            sources:
              # Kept by hand.
              - {alias: b, file: b.csv}
              # The till. 💶
              - alias: a
                file: a.csv # exported nightly
                # Voids are noise.
                where: a.state = "ok"
                key: [id]
            # few
            columns:
              - {name: id, from: a.id}
              - {name: name, from: b.name}
            # The end.
            """);
  }

  @Test
  void whatNamesASourceOrAColumnFollowsItsNewName() {
    DefinitionText text =
        new DefinitionText(
            """
            sources: [{alias: a, compute: {n: 'a.x & "a.x"'}}, {alias: b}]
            join: {match: [{fields: [a.x, b.y]}]}
            key: [{column: sum, coerce: exact}]
            columns: [{name: sum, from: a.x}, {name: more, formula: 'sum(sum, [b.Unit Price])'}]
            top: {by: [sum desc]}
            """);
    Form form =
        new Form(
            Map.of(
                "text:/sources/0/alias",
                List.of("b"),
                "text:/sources/1/alias",
                List.of("a"),
                "text:/columns/0/name",
                List.of("net sum")));

    String edited =
        text.edit(
                draft -> {
                  FormControl.apply(draft, form, Assertions::fail);
                  new Mentions(draft).followRenames(text.tree(), Assertions::fail);
                })
            .yaml();

    assertThat(edited)
        .contains(
            "b.x & \"a.x\"",
            "[b.x, a.y]",
            "column: net sum",
            "sum([net sum], [a.Unit Price])",
            "[net sum desc]");
  }
}
