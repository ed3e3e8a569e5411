import { type DragEvent, type ReactNode, useState } from "react";

/** A file with its path inside what was dropped, such as `photos/cup.jpg`. */
export interface Dropped {
  readonly name: string;
  readonly file: File;
}

interface DropProps {
  readonly className: string;
  onFiles(files: Promise<Dropped[]>): void;
  readonly children: ReactNode;
}

/** An area that takes files and folders. The pickers inside it do the same for the keyboard. */
export function FileDrop({ className, onFiles, children }: DropProps): ReactNode {
  const [isOver, setOver] = useState(false);
  const hover = (event: DragEvent): void => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") onFiles(droppedIn(event.dataTransfer));
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: Dropping is only a second way to use the pickers inside.
    <div
      className={`${className} ${isOver ? "over" : ""}`}
      onDragOver={hover}
      onDragLeave={hover}
      onDrop={hover}
    >
      {children}
    </div>
  );
}

interface PickerProps extends Pick<DropProps, "onFiles" | "children"> {
  readonly picks: "file" | "files" | "folder";
  readonly label?: string;
}

export function FilePicker({ picks, label, onFiles, children }: PickerProps): ReactNode {
  return (
    <label className="button">
      {children}
      <input
        type="file"
        className="unseen"
        aria-label={label}
        multiple={picks !== "file"}
        {...(picks === "folder" && { webkitdirectory: "" })}
        onChange={({ target }) => {
          const files = Array.from(target.files ?? [], (file) => ({
            name: file.webkitRelativePath || file.name,
            file,
          }));
          // The same file can then be picked again after it has been edited.
          target.value = "";
          if (files.length > 0) onFiles(Promise.resolve(files));
        }}
      />
    </label>
  );
}

async function droppedIn({ items }: DataTransfer): Promise<Dropped[]> {
  const all = Array.from(items, (item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : file ? [{ name: file.name, file }] : [];
  });
  return (await Promise.all(all)).flat();
}

async function filesUnder(entry: FileSystemEntry): Promise<Dropped[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: Dropped[] = [];
  // A reader gives a folder's entries in parts, and an empty part at the end.
  for (;;) {
    const part = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (part.length === 0) return files;
    files.push(...(await Promise.all(part.map(filesUnder))).flat());
  }
}
