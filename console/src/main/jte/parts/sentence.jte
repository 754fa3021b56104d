@param String text
!{var pieces = dev.composite.console.page.Words.pieces(text);}@for(int index = 0; index < pieces.size(); index++)@if(index % 2 == 1)<code>${pieces.get(index)}</code>@else${pieces.get(index)}@endif@endfor
