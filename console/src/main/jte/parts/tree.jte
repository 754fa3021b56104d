@param java.util.List<dev.composite.host.reply.DependencyTree> branches
@for(var branch : branches)
  <li>
    <a class="node" href="${dev.composite.console.page.Links.table(branch.id())}/activity">${branch.id()}</a>
    @if(!branch.branches().isEmpty())<ul>@template.parts.tree(branch.branches())</ul>@endif
  </li>
@endfor
